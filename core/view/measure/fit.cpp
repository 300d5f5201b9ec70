#include "core/view/measure/fit.hpp"

#include <fmt/ranges.h>

#include <numbers>
#include <numeric>
#include <utility>

#include "core/array/error.hpp"
#include "core/array/rearrange.hpp"
#include "core/array/statistics.hpp"
#include "core/transform/fourier.hpp"
#include "core/view/measure/similarity.hpp"

namespace fftscope {
namespace {

/// What moving back by `shift` samples multiplies each bin by. A real array stays real.
std::vector<Complex> unshifting_factors(Index length, double shift) {
  std::vector<Complex> factors(length);
  for (Index bin = 0; bin < length; ++bin) {
    const double angle = 2 * std::numbers::pi * signed_frequency(bin, length) * shift / length;
    factors[bin] = 2 * bin == length ? std::cos(angle) : std::polar(1.0, angle);
  }
  return factors;
}

/// Calls `use(flat, bin, factor)` for every element: its bin along one axis, and the factor that undoes
/// `shift`.
template <class Use>
void for_each_unshifted(const Shape& shape, const std::vector<double>& shift, std::size_t axis,
                        const Use& use) {
  std::vector<std::vector<Complex>> factors;
  for (std::size_t i = 0; i < shape.size(); ++i) factors.push_back(unshifting_factors(shape[i], shift[i]));
  const Index width = shape.back();
  for (Index start = 0; start < element_count(shape); start += width) {
    const Shape position = unravel(start, shape);
    Complex of_row = 1;
    for (std::size_t i = 0; i + 1 < shape.size(); ++i) of_row *= factors[i][position[i]];
    for (Index x = 0; x < width; ++x)
      use(start + x, axis + 1 < shape.size() ? position[axis] : x, of_row * factors.back()[x]);
  }
}

/// The shift within a sample of `start` at which a cross-spectrum along one axis correlates best.
double best_shift_near(const std::vector<Complex>& cross, double start) {
  const auto correlation = [&](double shift) {
    const std::vector<Complex> factors = unshifting_factors(std::ssize(cross), shift);
    return std::abs(std::inner_product(cross.begin(), cross.end(), factors.begin(), Complex()));
  };
  double best = start;
  double highest = correlation(best);
  for (int halvings = 1; halvings < 24; ++halvings) {
    const double step = std::ldexp(1.0, -halvings);
    for (const double trial : {best - step, best + step}) {
      const double height = correlation(trial);
      if (height <= highest * (1 + 1e-14)) continue;
      highest = height;
      best = trial;
    }
  }
  return best;
}

std::vector<double> shift_between(const Array& truth, const Array& test, const Axes& axes) {
  const Shape& shape = truth.shape();
  const Array of_truth = fourier_transformed(truth);
  const Array of_test = fourier_transformed(test);
  // The mean says nothing of a shift, and would swamp the rest.
  const Array cross = Array::generate(
      shape, complex128, [&](Index i) { return i == 0 ? 0 : of_test[i] * std::conj(of_truth[i]); });
  Shape movable(shape.size(), 1);
  for (const int axis : axes) movable[axis] = shape[axis];
  const Array correlation =
      cropped(fourier_transformed(cross, Direction::inverse), Shape(shape.size()), movable);
  const Shape whole = unravel(peak_index(correlation), movable);
  std::vector<double> shift(shape.size());
  for (const int axis : axes) shift[axis] = static_cast<double>(signed_frequency(whole[axis], shape[axis]));

  constexpr int most_rounds = 20;
  double moved = 1;
  for (int round = 0; round < most_rounds && moved > 1e-5; ++round) {
    moved = 0;
    for (const int axis : axes) {
      const double before = std::exchange(shift[axis], 0);
      std::vector<Complex> along(shape[axis]);
      for_each_unshifted(shape, shift, axis,
                         [&, values = cross.values<Complex>()](Index flat, Index bin, Complex factor) {
                           along[bin] += values[flat] * factor;
                         });
      shift[axis] = best_shift_near(along, before);
      moved = std::max(moved, std::abs(shift[axis] - before));
    }
  }
  return shift;
}

Array unshifted(const Array& array, const std::vector<double>& shift) {
  const Array spectrum = fourier_transformed(array);
  ArrayBuilder moved(array.shape(), complex128);
  for_each_unshifted(array.shape(), shift, 0, [&](Index flat, Index /*bin*/, Complex factor) {
    moved.data<Complex>()[flat] = spectrum[flat] * factor / static_cast<double>(array.size());
  });
  return converted(fourier_transformed(std::move(moved).finish(), Direction::inverse), array.type());
}

Complex inner_product_of(const Array& a, const Array& b) {
  Complex sum;
  for (Index i = 0; i < a.size(); ++i) sum += std::conj(a[i]) * b[i];
  return sum;
}

}  // namespace

FitChoice FitChoice::parse(std::string_view list) {
  FitChoice choice;
  const std::array parts{&choice.scale, &choice.phase, &choice.shift};
  for (const std::string& name : split(list, ','))
    *parts.at(choose_name(name, name_list("scale", "phase", "shift"), "thing to fit")) = true;
  return choice;
}

std::string Fit::description() const {
  const auto rounded = [](double value) { return format_number(std::round(value * 1000) / 1000 + 0.0, 6); };
  std::vector<std::string> parts;
  if (scale) parts.push_back("scale " + format_number(*scale, 4));
  if (phase) parts.push_back("phase " + rounded(*phase) + " rad");
  std::vector<std::string> steps(shift.size());
  std::ranges::transform(shift, steps.begin(), rounded);
  if (!shift.empty()) parts.push_back(fmt::format("shift [{}]", fmt::join(steps, ", ")));
  return fmt::format("{}", fmt::join(parts, ", "));
}

Fit fit_to(const Array& truth, const Array& test, const FitChoice& choice) {
  require_equal_shapes(truth, test);
  Fit fit{.aligned = test.reshaped(truth.shape()).with_metadata(truth.metadata())};
  if (!choice.any()) return fit;
  if (magnitude_of(truth).non_finite + magnitude_of(test).non_finite > 0)
    throw InputError("Nothing can be fitted to data that has NaN or Inf.");
  const bool are_complex = truth.is_complex() && test.is_complex();
  if (choice.shift) {
    require_memory(5.0 * truth.size() * complex128.bytes(), "Fitting a shift");
    Axes axes = all_axes(truth.rank());
    std::erase_if(axes, [&](int axis) {
      const AxisRole role = truth.metadata().role(axis);
      return truth.shape()[axis] < 8 || (role != AxisRole::none && role != AxisRole::slice);
    });
    const auto [fixed, moved] =
        are_complex ? std::pair(truth, fit.aligned) : measured_values(truth, fit.aligned);
    fit.shift = shift_between(fixed, moved, axes);
    if (std::ranges::any_of(fit.shift, [](double step) { return step != 0; }))
      fit.aligned = unshifted(fit.aligned, fit.shift);
  }
  if (choice.phase && are_complex) fit.phase = std::arg(inner_product_of(truth, fit.aligned));
  if (choice.scale) {
    const auto [true_sizes, sizes] = measured_values(truth, fit.aligned);
    const double scale = inner_product_of(sizes, sizes).real() / inner_product_of(true_sizes, sizes).real();
    if (std::isnormal(scale)) fit.scale = scale;
  }
  const Complex undoing = std::polar(1.0, -fit.phase.value_or(0)) / fit.scale.value_or(1);
  fit.aligned = Array::generate(truth.shape(), test.type(), [&](Index i) {
                  return fit.aligned[i] * undoing;
                }).with_metadata(truth.metadata());
  return fit;
}

}  // namespace fftscope
