#include "core/run/defaults.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/array/precision.hpp"
#include "core/array/rearrange.hpp"
#include "core/run/contradictions.hpp"
#include "core/run/kernels.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope {
namespace {

/// Whether real input gives a real result, so that a real transform loses nothing.
bool stays_real(const Experiment& experiment, const Operands& operands) {
  if (experiment.symmetry == Symmetry::free && !experiment.edits.empty()) return false;
  if (experiment.operation != Operation::convolve || operands.kernel.empty()) return true;
  if (experiment.kernel_domain == Domain::space) return !operands.kernel.is_complex();
  const Array transfer = with_rank(operands.kernel, static_cast<int>(experiment.axes.size()));
  const bool is_half = transfer.shape() != lengths_along(operands.input.shape(), experiment.axes);
  return is_half || is_hermitian(transfer, all_axes(transfer.rank()), 0);
}

/// For any operation but a DCT or DST, which counts as c2c because neither of its sides is halved.
Transform resolved_transform(const Experiment& experiment, const Operands& operands) {
  const Array& input = operands.input;
  if (experiment.operation == Operation::hfft) return Transform::c2r;
  if (is_dct_or_dst(experiment.operation)) return Transform::c2c;
  const bool inverse = experiment.operation == Operation::ifft;
  const bool is_packed = experiment.packing.value_or(Packing::none) != Packing::none;
  if (!experiment.transform && experiment.operation != Operation::ihfft && !is_packed) {
    if (is_shifted(experiment)) return Transform::c2c;
    if (inverse)
      return experiment.length > 0 || input.metadata().full_length > 0 ? Transform::c2r : Transform::c2c;
    return !input.is_complex() && stays_real(experiment, operands) ? Transform::r2c : Transform::c2c;
  }
  if (experiment.transform == Transform::c2c || inverse) return *experiment.transform;
  const bool complex_kernel = operands.kernel.is_complex() && experiment.kernel_domain == Domain::space;
  if (input.is_complex() || complex_kernel) {
    throw InputError(
        fmt::format("The {} is complex, and the real transform that {} asks for would drop its "
                    "imaginary part.",
                    input.is_complex() ? "input" : "kernel",
                    experiment.transform ? "--transform " + name_of(*experiment.transform)
                                         : (is_packed ? "--packing" : "--op ihfft")));
  }
  return Transform::r2c;
}

void resolve_kernel(Experiment& experiment, const Array& kernel) {
  const auto is_named_in_space = [](const std::string& name) {
    const auto named = NamedKernel::parse(name);
    return named && named->domain() == Domain::space;
  };
  // An array in k-space cannot be the samples of a kernel in space, such as the default one.
  if (is_named_in_space(experiment.kernel) && experiment.kernel_domain == Domain::frequency &&
      !kernel.empty())
    experiment.kernel = "the array in k-space";
  const auto named = NamedKernel::parse(experiment.kernel);
  if (named) experiment.kernel_domain = named->domain();
  if (!named && kernel.empty()) throw InputError("The kernel '" + experiment.kernel + "' has no elements.");
  if (experiment.kernel_domain == Domain::unknown)
    throw InputError("A kernel's domain is space or frequency.");
  if (std::ranges::count(kernel.metadata().roles, AxisRole::colour) > 0)
    throw InputError("The kernel is a colour image: save it as a grey one.");
}

Axes resolved_axes(const Experiment& experiment, const Operands& operands) {
  const Array& input = operands.input;
  if (std::ssize(experiment.lengths) > input.rank()) {
    throw InputError(fmt::format("--size has {}, but the input is {}.",
                                 counted(std::ssize(experiment.lengths), "length"),
                                 format_shape(input.shape())));
  }
  for (const int axis : experiment.axes) {
    if (axis < -input.rank() || axis >= input.rank()) {
      throw InputError(fmt::format("There is no axis {} for --axes: the input is {}, with axes 0 to {}.",
                                   axis, format_shape(input.shape()), input.rank() - 1));
    }
  }
  if (!experiment.axes.empty()) return checked_axes(experiment.axes, input.rank());
  if (!experiment.lengths.empty())
    return last_axes(input.rank(), static_cast<int>(experiment.lengths.size()));
  const Axes axes =
      default_axes(input, is_volume_kernel(operands.kernel, experiment.kernel_domain, input) ? 3 : 2);
  return experiment.packing.value_or(Packing::none) == Packing::none ? axes : Axes{axes.back()};
}

}  // namespace

Axes default_axes(const Array& input, int count) {
  if (!input.metadata().transformed.empty() && input.metadata().transformed.size() <= 3)
    return input.metadata().transformed;
  Axes axes = all_axes(input.rank());
  std::erase_if(axes, [&](int axis) { return input.shape()[axis] == 1; });
  if (axes.empty()) return {input.rank() - 1};
  const auto counts_channels = [&](int axis) {
    return input.metadata().role(axis) == AxisRole::colour ||
           input.metadata().role(axis) == AxisRole::channel;
  };
  if (!std::ranges::all_of(axes, counts_channels)) std::erase_if(axes, counts_channels);
  axes.erase(axes.begin(), axes.end() - std::min<Index>(count, std::ssize(axes)));
  return axes;
}

bool is_volume_kernel(const Array& kernel, Domain domain, const Array& input) {
  return squeezed(kernel.shape()).size() == 3 && (domain == Domain::space || kernel.size() == input.size());
}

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
  if (experiment.operation == Operation::unknown)
    experiment.operation = experiment.iterations > 1 ? Operation::roundtrip : Operation::fft;
  if (experiment.mode == Mode::unknown) experiment.mode = Mode::circular;
  refuse_contradictions(experiment);
  if (experiment.operation == Operation::convolve) resolve_kernel(experiment, operands.kernel);
  experiment.axes = resolved_axes(experiment, operands);
  if (experiment.axes.size() > 3 && !is_single_transform(experiment))
    throw InputError("At most three axes can be transformed there and back; the others form a batch.");
  if (!experiment.precision) experiment.precision = default_precision(input);
  experiment.transform = resolved_transform(experiment, operands);
  return experiment;
}

}  // namespace fftscope
