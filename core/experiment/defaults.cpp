#include "core/experiment/defaults.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/array/precision.hpp"
#include "core/array/rearrange.hpp"
#include "core/experiment/kernels.hpp"

namespace fftscope {
namespace {

constexpr int most_iterations = 100000;

Axes default_axes(const Array& input, const Array& kernel, Domain kernel_domain) {
  if (!input.meaning().transformed.empty() && input.meaning().transformed.size() <= 3)
    return input.meaning().transformed;
  Axes axes = all_axes(input.rank());
  std::erase_if(axes, [&](int axis) { return input.shape()[axis] == 1; });
  if (axes.empty()) return {input.rank() - 1};
  const bool deep = squeezed(kernel.shape()).size() == 3 &&
                    (kernel_domain == Domain::space || kernel.size() == input.size());
  axes.erase(axes.begin(), axes.end() - std::min<Index>(deep ? 3 : 2, std::ssize(axes)));
  return axes;
}

/// Whether real input gives a real result, so that a real transform loses nothing.
bool stays_real(const Experiment& experiment, const Operands& operands) {
  if (experiment.symmetry == Symmetry::free && !experiment.edits.empty()) return false;
  if (experiment.operation != Operation::convolve || operands.kernel.empty()) return true;
  if (experiment.kernel_domain == Domain::space) return !operands.kernel.is_complex();
  const Array transfer = with_rank(operands.kernel, static_cast<int>(experiment.axes.size()));
  const bool is_half = transfer.shape() != lengths_along(operands.input.shape(), experiment.axes);
  return is_half || is_hermitian(transfer, all_axes(transfer.rank()), 0);
}

Transform resolved_transform(const Experiment& experiment, const Operands& operands) {
  const Array& input = operands.input;
  const bool inverse = experiment.operation == Operation::ifft;
  if (!experiment.transform) {
    if (experiment.centered) return Transform::c2c;
    if (inverse)
      return experiment.length > 0 || input.meaning().full_length > 0 ? Transform::c2r : Transform::c2c;
    return !input.is_complex() && stays_real(experiment, operands) ? Transform::r2c : Transform::c2c;
  }
  const Transform asked = *experiment.transform;
  if (asked == Transform::c2c) return asked;
  if (experiment.centered)
    throw InputError("A half spectrum cannot be centred: use --transform c2c with --centered.");
  if (inverse && asked == Transform::r2c)
    throw InputError("r2c is a forward transform: use c2r or c2c with --op ifft.");
  if (inverse) return asked;
  if (experiment.operation == Operation::fft && asked == Transform::c2r) {
    throw InputError("c2r is an inverse transform: use it with --op ifft.");
  }
  const bool complex_kernel = operands.kernel.is_complex() && experiment.kernel_domain == Domain::space;
  if (input.is_complex() || complex_kernel) {
    throw InputError(
        fmt::format("A real transform would drop the imaginary part of the {}: use --transform c2c.",
                    input.is_complex() ? "input" : "kernel"));
  }
  return Transform::r2c;
}

}  // namespace

Array with_rank(const Array& kernel, int rank) {
  Shape shape = kernel.shape();
  while (std::ssize(shape) > rank && shape.front() == 1) shape.erase(shape.begin());
  if (std::ssize(shape) > rank) shape = squeezed(shape);
  if (std::ssize(shape) > rank) {
    throw InputError(fmt::format("The kernel is {}, which has more axes than the {} being transformed.",
                                 format_shape(kernel.shape()), rank));
  }
  shape.insert(shape.begin(), rank - shape.size(), 1);
  return kernel.reshaped(shape);
}

Experiment with_defaults(Experiment experiment, const Operands& operands) {
  const Array& input = operands.input;
  if (input.empty()) throw InputError("The input has no elements, so there is nothing to transform.");
  if (experiment.operation == Operation::convolve) {
    const auto named = NamedKernel::parse(experiment.kernel);
    if (named) experiment.kernel_domain = named->domain();
    if (!named && operands.kernel.empty())
      throw InputError("The kernel '" + experiment.kernel + "' has no elements.");
    if (experiment.kernel_domain == Domain::unknown)
      throw InputError("A kernel's domain is space or frequency.");
    if (operands.kernel.meaning().role(0) == AxisRole::colour)
      throw InputError("The kernel is a colour image: save it as a grey one.");
  }
  if (experiment.operation == Operation::fft && !experiment.edits.empty()) {
    throw InputError("k-space edits come before an inverse transform, and --op fft has none: use roundtrip.");
  }
  if (experiment.iterations < 1 || experiment.iterations > most_iterations) {
    throw InputError(fmt::format("The number of iterations must be from 1 to {}.", most_iterations));
  }
  const bool keeps_shape = experiment.operation == Operation::roundtrip ||
                           (experiment.operation == Operation::convolve && experiment.mode <= Mode::same);
  if (experiment.iterations > 1 && !keeps_shape) {
    throw InputError(
        "Iterations feed the output back in: use --op roundtrip, or a convolution in mode circular or same.");
  }
  if (experiment.axes.empty())
    experiment.axes = default_axes(input, operands.kernel, experiment.kernel_domain);
  experiment.axes = checked_axes(experiment.axes, input.rank());
  if (experiment.axes.size() > 3)
    throw InputError("At most three axes can be transformed; the others form a batch.");
  if (!experiment.precision) experiment.precision = default_precision(input);
  experiment.transform = resolved_transform(experiment, operands);
  return experiment;
}

}  // namespace fftscope
