#include "core/run/steps/multiplier.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"
#include "core/array/rearrange.hpp"
#include "core/array/spectrum.hpp"
#include "core/array/statistics.hpp"
#include "core/formats/source.hpp"
#include "core/run/defaults.hpp"
#include "core/run/kernels.hpp"
#include "core/transform/exact_transform.hpp"

namespace fftscope {
namespace {

Array conjugate_of(const Array& values) {
  return Array::generate(values.shape(), values.type(), [&](Index i) { return std::conj(values[i]); });
}

/// "kx = 0.25, ky = 0".
std::string frequency_text(Index bin, const Shape& sizes) {
  const Shape position = unravel(bin, sizes);
  std::vector<std::string> parts;
  for (std::size_t axis = sizes.size(); axis-- > 0;)
    parts.push_back(fmt::format(
        "k{} = {}", "xyz"[parts.size()],
        format_number(static_cast<double>(signed_frequency(position[axis], sizes[axis])) / sizes[axis])));
  return fmt::format("{}", fmt::join(parts, ", "));
}

template <class Test>
std::optional<Index> first_bin_where(const Array& values, const Test& test) {
  const auto bins = values.values<Complex>();
  const auto found = std::ranges::find_if(bins, test);
  return found != bins.end() ? std::optional(found - bins.begin()) : std::nullopt;
}

}  // namespace

StepKernel::StepKernel(const ExperimentStep& step, const Experiment& experiment, const Operands& operands,
                       int rank)
    : name_(step.operand), experiment_(&experiment) {
  if (const auto named = NamedKernel::parse(name_)) {
    is_in_space_ = named->domain() == Domain::space;
    if (is_in_space_) values_ = named->samples(rank);
  } else {
    const auto loaded = operands.of_steps.find(name_);
    if (loaded == operands.of_steps.end() || loaded->second.empty())
      throw InputError("The kernel has no elements.");
    if (std::ranges::count(loaded->second.metadata().roles, AxisRole::colour) > 0)
      throw InputError("The kernel is a colour image: save it as a grey one.");
    if (const Index count = magnitude_of(loaded->second).non_finite; count > 0)
      throw InputError(fmt::format("The kernel has NaN or Inf in {}.", counted(count, "element")));
    is_in_space_ = experiment.kernel_domain != Domain::frequency;
    values_ = with_rank(loaded->second, rank).with_metadata({});
  }
  starts_in_corner_ = is_in_space_ && experiment.kernel_origin == KernelOrigin::corner;
  if (!is_in_space_ && experiment.mode != Mode::circular)
    throw InputError("A kernel in k-space is circular only: use --mode circular.");
}

Index StepKernel::origin_along(int axis) const {
  const Index length = values_.shape()[axis];
  if (experiment_->mode != Mode::circular) return (length - 1) / 2;
  return starts_in_corner_ ? 0 : length / 2;
}

StepKernel StepKernel::mirrored() const {
  StepKernel mirror = *this;
  mirror.is_conjugated_ = !is_conjugated_;
  if (!is_in_space_) return mirror;
  mirror.values_ = conjugate_of(flipped(values_));
  if (experiment_->mode != Mode::circular) return mirror;
  // Zeros bring the origin's mirror image to the middle.
  Shape sizes;
  Shape shift;
  for (int axis = 0; axis < values_.rank(); ++axis) {
    const Index before = values_.shape()[axis] - 1 - origin_along(axis);
    const Index reach = std::max(before, origin_along(axis));
    sizes.push_back(2 * reach + 1);
    shift.push_back(reach - before);
  }
  mirror.values_ = wrapped_into(mirror.values_, sizes, shift);
  mirror.starts_in_corner_ = false;
  return mirror;
}

Array StepKernel::given_spectrum(const Shape& sizes) const {
  if (const auto named = NamedKernel::parse(name_))
    return named->transfer({1, sizes, sizes, complex128}).reshaped(sizes);
  const Array given = converted(values_, complex128);
  if (given.shape() != sizes && given.shape() == half_sizes(sizes) && !experiment_->centered)
    return full_spectrum(given, all_axes(given.rank()), sizes.back());
  if (given.shape() != sizes)
    throw InputError(fmt::format("A kernel in k-space needs the spectrum's shape, {}, but this one is {}.",
                                 format_shape(sizes), format_shape(given.shape())));
  Shape shift;
  for (const Index length : sizes) shift.push_back(experiment_->centered ? -(length / 2) : 0);
  return rolled(given, shift);
}

Multiplier StepKernel::spectrum(const Shape& sizes) const {
  const Axes axes = all_axes(static_cast<int>(sizes.size()));
  if (!is_in_space_) {
    const Array given = given_spectrum(sizes);
    return {is_conjugated_ ? conjugate_of(given) : given,
            values_.shape() != sizes ||
                is_hermitian(given, axes, 16 * format_of(values_.type().precision).unit_roundoff())};
  }
  Shape shift;
  for (const int axis : axes) shift.push_back(-origin_along(axis));
  return {exact_transform(wrapped_into(values_, sizes, shift), {.axes = axes, .lengths = sizes},
                          wider_than(*experiment_->precision)),
          !values_.is_complex()};
}

Multiplier StepKernel::wiener_filter(const Shape& sizes, double balance) const {
  const Multiplier kernel = spectrum(sizes);
  const double lost = format_of(*experiment_->precision).unit_roundoff() * magnitude_of(kernel.values).peak;
  if (const auto bin = balance > 0 ? std::nullopt : first_bin_where(kernel.values, [&](Complex value) {
        return modulus(value) <= lost;
      }))
    throw InputError(
        fmt::format("The kernel {} has no inverse, since its spectrum is zero to within rounding at {}. Give "
                    "a balance above zero, such as 0.01.",
                    short_name(name_), frequency_text(*bin, sizes)));
  const auto bins = kernel.values.values<Complex>();
  return {Array::generate(sizes, complex128,
                          [&](Index i) { return std::conj(bins[i]) / (std::norm(bins[i]) + balance); }),
          kernel.keeps_real};
}

Multiplier sampled_formula(const Formula& formula, const Shape& sizes, bool is_for_real_data) {
  if (formula.rank() > std::ssize(sizes))
    throw InputError(fmt::format("The formula names {}, but the transform has only the shape {}.",
                                 formula.rank() == 3 ? "kz" : "ky", format_shape(sizes)));
  // From -n/2 to n/2, so that both aliases of a Nyquist bin are there and each bin has its mirror image.
  std::vector<std::vector<double>> frequencies;
  for (const Index length : sizes) {
    std::vector<double>& along = frequencies.emplace_back();
    for (Index bin = -(length / 2); bin <= length / 2; ++bin)
      along.push_back(static_cast<double>(bin) / length);
  }
  const Array sampled = formula.sampled(frequencies);
  const Shape strides = strides_of(sampled.shape());
  const Array values = IndexMap(sizes, [&](int axis, Index i) {
                         return (signed_frequency(i, sizes[axis]) + sizes[axis] / 2) * strides[axis];
                       }).gather(sampled);
  if (const auto bin = first_bin_where(values, [](Complex value) { return !is_finite(value); }))
    throw InputError(
        fmt::format("The formula is not finite at {}. Give it a value there, as 'k == 0 ? 0 : 1/k^2' does.",
                    frequency_text(*bin, sizes)));

  const auto both_ways = sampled.values<Complex>();
  const auto are_conjugate = [](Complex a, Complex b) {
    return modulus(a - std::conj(b)) <= 1e-13 * modulus(a);
  };
  if (!is_for_real_data || !std::equal(both_ways.begin(), both_ways.end(), both_ways.rbegin(), are_conjugate))
    return {values, false};
  const Array mirror = IndexMap::mirroring(sizes, all_axes(values.rank())).gather(values);
  return {
      Array::generate(sizes, complex128, [&](Index i) { return 0.5 * (values[i] + std::conj(mirror[i])); }),
      true};
}

}  // namespace fftscope
