#include <fmt/format.h>

#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"

namespace fftscope::causes {
namespace {

/// The kernel's radius along each axis of the evidence; zeros if there is no kernel.
Shape kernel_radius(const Evidence& evidence) {
  Shape radius(evidence.shape().size(), 0);
  if (!depends_on_kernel(evidence) || evidence.stage != Stage::output || evidence.problem->kernel.empty())
    return radius;
  for (std::size_t i = 0; i < evidence.axes.size(); ++i)
    radius[evidence.axes[i]] = evidence.problem->kernel.shape()[i + 1] / 2;
  return radius;
}

std::string shift_remark(const Evidence& evidence, const Shape& shift) {
  const auto all = [&](const auto& size_along) {
    for (std::size_t axis = 0; axis < shift.size(); ++axis) {
      if (shift[axis] != 0 && std::abs(shift[axis]) != size_along(axis)) return false;
    }
    return true;
  };
  if (all([&](std::size_t axis) { return evidence.shape()[axis] / 2; }))
    return std::ranges::min(shift) < 0 ? ", which is an ifftshift" : ", which is an fftshift";
  if (all([](std::size_t /*axis*/) { return 1; })) return ", which is one pixel";
  if (all([radius = kernel_radius(evidence)](std::size_t axis) { return radius[axis]; }))
    return ", which is the kernel's radius";
  return "";
}

void add_shift(const Evidence& evidence, Shape shift, Hypotheses& found) {
  const Shape& shape = evidence.shape();
  bool is_short = true;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    shift[axis] = wrapped(shift[axis], shape[axis]);
    if (shift[axis] > shape[axis] / 2) shift[axis] -= shape[axis];
    is_short = is_short && 4 * std::abs(shift[axis]) <= shape[axis];
  }
  if (shift == Shape(shape.size(), 0)) return;
  const std::string amount = format_position(shift) + shift_remark(evidence, shift);
  const Shape strides = strides_of(shape);
  // An index table for each axis would be as large as the array itself in 1-D.
  const auto source = [=](Index i, bool wraps) {
    Index flat = 0;
    for (std::size_t axis = shape.size(); axis-- > 0; i /= shape[axis]) {
      const Index position = i % shape[axis] + shift[axis];
      const bool inside = position >= 0 && position < shape[axis];
      if (!inside && !wraps) return Index{-1};
      flat += (inside ? position : wrapped(position, shape[axis])) * strides[axis];
    }
    return flat;
  };
  found.push_back({fmt::format("{{B}} is {{A}} rolled by {}.", amount),
                   found_at([=](Index i) { return source(i, true); })});
  if (is_short) {
    found.push_back(
        {fmt::format("{{B}} is {{A}} moved by {}, with other values coming in at the edge.", amount),
         found_at([=](Index i) { return source(i, false); })});
  }
}

/// Adds the size of each finite value of a row to its column's sum, and returns the row's own sum.
template <class T>
FFTSCOPE_VECTORISED double add_sizes(std::span<const T> row, double peak, double* column_sums) {
  const auto* parts = reinterpret_cast<const RealOf<T>*>(row.data());
  const Index width = std::ssize(row);
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (Index x = 0; x < width; ++x) {
    const double size =
        (is_complex_v<T> ? std::abs(parts[2 * x]) + std::abs(parts[2 * x + 1]) : std::abs(parts[x])) / peak;
    const double counted_size = size <= 2 ? size : 0;
    column_sums[x] += counted_size;
    sum += counted_size;
  }
  return sum;
}

/// For each axis, the summed size of the values at each position along it.
std::vector<Array> profiles_of(const Array& array, double peak) {
  const Shape& shape = array.shape();
  const Index width = shape.back();
  std::vector<std::vector<double>> sums;
  for (const Index length : shape) sums.emplace_back(length);
  array.visit([&](auto values) {
    for (Index first = 0; first < array.size(); first += width) {
      const double row_sum = add_sizes(values.subspan(first, width), peak, sums.back().data());
      Index rest = first / width;
      for (std::size_t axis = shape.size() - 1; axis-- > 0; rest /= shape[axis])
        sums[axis][rest % shape[axis]] += row_sum;
    }
  });
  std::vector<Array> profiles;
  profiles.reserve(sums.size());
  for (const auto& sum : sums) profiles.push_back(Array::copy_of(sum.data(), {std::ssize(sum)}));
  return profiles;
}

Index best_lag(const Array& expected, const Array& actual) {
  const Array a = forward_dft(expected, {0}, Transform::r2c);
  const Array b = forward_dft(actual, {0}, Transform::r2c);
  const Array cross =
      Array::generate(a.shape(), complex128, [&](Index k) { return k == 0 ? 0 : b[k] * std::conj(a[k]); });
  const Array correlation = inverse_dft(cross, {0}, expected.size());
  return std::ranges::max_element(correlation.values<double>()) - correlation.values<double>().begin();
}

}  // namespace

Hypotheses usual_shifts(const Evidence& evidence) {
  Hypotheses found;
  if (!evidence.same_shape()) return found;
  std::vector<Axes> choices = evidence.possible_axes();
  choices.push_back(all_axes(evidence.expected.rank()));
  for (const int axis : all_axes(evidence.expected.rank())) choices.push_back({axis});
  // A half spectrum is shifted along its other axes only.
  if (evidence.axes.size() > 2) choices.emplace_back(evidence.axes.begin(), evidence.axes.end() - 1);
  Shape half = evidence.shape();
  for (Index& length : half) length /= 2;
  std::vector<Shape> tried;
  for (const Shape& amount : {half, Shape(half.size(), 1), kernel_radius(evidence)}) {
    for (const Axes& axes : choices) {
      for (const Index sign : {1, -1}) {
        Shape shift(half.size(), 0);
        for (const int axis : axes) shift[axis] = wrapped(sign * amount[axis], evidence.shape()[axis]);
        if (std::ranges::count(tried, shift) == 0) add_shift(evidence, tried.emplace_back(shift), found);
      }
    }
  }
  return found;
}

Hypotheses fitted_shift(const Evidence& evidence) {
  Hypotheses found;
  if (!evidence.same_shape() || evidence.expected_size.peak == 0 || evidence.actual_size.peak == 0)
    return found;
  Shape by_peak = unravel(peak_index(evidence.actual), evidence.shape());
  const Shape expected_peak = unravel(peak_index(evidence.expected), evidence.shape());
  std::ranges::transform(by_peak, expected_peak, by_peak.begin(), std::minus());
  add_shift(evidence, by_peak, found);

  // Peaks tie in flat or symmetric data. The correlation of a very long axis is worth its time only for a
  // pure shift.
  if (std::ranges::max(evidence.shape()) > Index{1} << 21 && !evidence.same_sizes()) return found;
  const auto expected = profiles_of(evidence.expected, evidence.expected_size.peak);
  const auto actual = profiles_of(evidence.actual, evidence.actual_size.peak);
  Shape by_profile(expected.size());
  std::ranges::transform(expected, actual, by_profile.begin(), best_lag);
  add_shift(evidence, by_profile, found);
  return found;
}

}  // namespace fftscope::causes
