#include "core/run/problem.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

#include "core/array/error.hpp"
#include "core/array/statistics.hpp"
#include "core/run/defaults.hpp"
#include "core/run/kernels.hpp"
#include "core/run/single_transform.hpp"
#include "core/transform/kept.hpp"

namespace fftscope {
namespace {

Array as_batch(const Array& array, Index batch, const Shape& sizes, ElementType type) {
  return converted(array, type).reshaped(Layout::dense(batch, sizes, type).shape());
}

/// A circular kernel that is longer than the input wraps round and adds to itself.
Array folded(const Array& kernel, const Shape& sizes) {
  Shape shape = kernel.shape();
  for (std::size_t axis = 0; axis < shape.size(); ++axis) shape[axis] = std::min(shape[axis], sizes[axis]);
  return shape == kernel.shape() ? kernel : wrapped_into(kernel, shape, Shape(shape.size(), 0));
}

}  // namespace

Problem::Problem(Experiment asked, Operands loaded)
    : experiment(with_defaults(std::move(asked), loaded)), operands(std::move(loaded)) {
  const Array& source = operands.input;
  sizes = lengths_along(source.shape(), experiment.axes);
  batch = source.size() / points();
  input = as_batch(transposed(source, order_with_last(source.rank(), experiment.axes)), batch, sizes,
                   {precision(), source.type().field});
  centring = kernel_origin = output_origin = Shape(sizes.size(), 0);
  if (direction_of(experiment.operation)) place_single_transform();

  output_sizes = sizes;
  const bool convolves = experiment.operation == Operation::convolve;
  if (convolves && experiment.kernel_domain == Domain::space) place_kernel();
  for (std::size_t axis = 0; experiment.centered && !transform && axis < sizes.size(); ++axis) {
    centring[axis] = -(sizes[axis] / 2);
    output_origin[axis] += centring[axis];
  }
  if (convolves && experiment.kernel_domain == Domain::frequency) place_transfer();

  if (experiment.edits.empty()) return;
  const bool real_image = has_forward() ? !input.is_complex() : is_real();
  edits = compose_edits(experiment.edits, grid(), real_image ? experiment.symmetry : Symmetry::free, [&] {
    return magnitude_of(input).l2 * std::sqrt((has_forward() ? points() : 1.0) / batch);
  });
}

void Problem::place_single_transform() {
  transform = transform_of(experiment, operands.input);
  // Padding is left to the engine.
  Shape cut = input.shape();
  const Shape wanted = lengths_along(transform->resized_shape(operands.input.shape()), experiment.axes);
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    cut[i + 1] = std::min(cut[i + 1], wanted[i]);
    centring[i] = transform->input_roll(i);
    output_origin[i] = -transform->output_roll(i);
  }
  input = cropped(input, Shape(cut.size(), 0), cut);
  sizes = transform->lengths;
}

void Problem::place_kernel() {
  const auto rank = static_cast<int>(sizes.size());
  if (operands.kernel.empty()) operands.kernel = NamedKernel::parse(experiment.kernel)->samples(rank);
  kernel = with_rank(operands.kernel, rank);
  if (experiment.mode == Mode::circular) {
    for (int axis = 0; experiment.kernel_origin != KernelOrigin::corner && axis < rank; ++axis)
      kernel_origin[axis] = -(kernel.shape()[axis] / 2);
    kernel = folded(kernel, sizes);
  } else {
    place_linear_kernel();
  }
  kernel = as_batch(kernel, 1, kernel.shape(), {precision(), kernel.type().field});
}

void Problem::place_linear_kernel() {
  const Shape input_sizes = sizes;
  bool kernel_longer = false;
  bool input_longer = false;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const Index n = input_sizes[axis];
    const Index k = kernel.shape()[axis];
    const Index full = n + k - 1;
    kernel_longer |= k > n && n > 1;
    input_longer |= n > k && k > 1;
    // cuFFT's half precision takes only powers of two.
    sizes[axis] = experiment.narrow_format ? static_cast<Index>(std::bit_ceil<std::uint64_t>(full))
                                           : next_fast_size(full);
    if (axis < experiment.padded.size()) sizes[axis] = experiment.padded[axis];
    if (sizes[axis] < full) {
      throw InputError(
          fmt::format("Padding to {} is too little: this linear convolution needs {}.", sizes[axis], full));
    }
    if (experiment.mode == Mode::full) output_sizes[axis] = full;
    if (experiment.mode == Mode::same) output_origin[axis] = (k - 1) / 2;
    if (experiment.mode == Mode::valid) {
      output_sizes[axis] = std::abs(n - k) + 1;
      output_origin[axis] = std::min(n, k) - 1;
    }
  }
  if (experiment.mode == Mode::valid && kernel_longer && input_longer) {
    throw InputError(
        fmt::format("Mode valid needs one of the input ({}) and the kernel ({}) to fit inside the other.",
                    format_shape(input_sizes), format_shape(kernel.shape())));
  }
}

void Problem::place_transfer() {
  if (experiment.mode != Mode::circular)
    throw InputError("A kernel in k-space is circular only: use --mode circular.");
  const SpectrumGrid spectrum = grid();
  if (const auto named = NamedKernel::parse(experiment.kernel)) {
    transfer = named->transfer(spectrum);
    return;
  }
  Array given = with_rank(operands.kernel, static_cast<int>(sizes.size()));
  if (given.shape() != sizes && given.shape() != spectrum.bins) {
    throw InputError(fmt::format("A kernel in k-space needs the spectrum's shape, {}, but this one is {}.",
                                 format_shape(sizes), format_shape(given.shape())));
  }
  if (experiment.centered) given = rolled(given, centring);
  transfer = as_batch(cropped(given, Shape(sizes.size(), 0), spectrum.bins), 1, spectrum.bins, spectrum.type);
}

std::vector<Stage> Problem::stages() const {
  std::vector<Stage> list{Stage::input};
  if (has_forward() && has_inverse()) list.push_back(Stage::spectrum);
  if (experiment.operation == Operation::convolve)
    list.insert(list.end(), {Stage::kernel_spectrum, Stage::product});
  if (!experiment.edits.empty()) list.push_back(Stage::edited);
  list.push_back(Stage::output);
  return list;
}

Domain Problem::domain_of(Stage stage) const {
  const bool in_space = (stage == Stage::input && has_forward()) || (stage == Stage::output && has_inverse());
  return in_space ? Domain::space : Domain::frequency;
}

PlanKey Problem::plan(Direction direction) const {
  const Transform real = direction == Direction::forward ? Transform::r2c : Transform::c2r;
  return {sizes,
          batch,
          is_real() ? real : Transform::c2c,
          direction,
          precision(),
          experiment.placement,
          DeviceUse::all_devices,
          experiment.narrow_format};
}

PlanKey Problem::kernel_plan() const {
  PlanKey key = plan(Direction::forward);
  if (std::exchange(key.batch, 1) > 1) key.device_use = DeviceUse::one_device;
  return key;
}

std::vector<PlanKey> Problem::plans() const {
  std::vector<PlanKey> keys;
  if (has_forward()) keys.push_back(plan(Direction::forward));
  if (!kernel.empty() && batch > 1) keys.push_back(kernel_plan());
  if (has_inverse()) keys.push_back(plan(Direction::inverse));
  return keys;
}

SpectrumGrid Problem::grid() const {
  return {batch,
          sizes,
          is_real() ? half_sizes(sizes) : sizes,
          {precision(), Field::complex},
          lengths_along(operands.input.shape(), other_axes(operands.input.rank(), experiment.axes))};
}

double Problem::gain(Stage stage) const {
  const Norm norm = experiment.norm.value_or(Norm::backward);
  const auto n = static_cast<double>(points());
  const double forward = has_forward() ? norm_factor(norm, Direction::forward, n) : 1;
  const double of_kernel = kernel.empty() ? 1 : forward;
  if (stage == Stage::input || norm == Norm::backward) return 1;
  if (stage == Stage::spectrum || !has_inverse()) return forward;
  if (stage == Stage::kernel_spectrum) return of_kernel;
  return forward * of_kernel * (stage == Stage::output ? n * norm_factor(norm, Direction::inverse, n) : 1);
}

std::string Problem::beyond_engines() const {
  if (experiment.operation > Operation::roundtrip) return "--op " + name_of(experiment.operation);
  if (sizes.size() > 3) return "A transform over more than three axes";
  if (experiment.narrow_format && experiment.narrow_format->has_fixed_step())
    return "--precision " + option_name(*experiment.narrow_format);
  return {};
}

Array Problem::kept(Stage stage, const Array& presented) const {
  return stage == Stage::output && transform ? kept_result(presented, *transform) : presented;
}

Array Problem::presented(Stage stage, const Array& batched) const {
  const Array& source = operands.input;
  // The kernel has no batch, so its spectrum has only the transformed axes.
  const bool alone = stage == Stage::kernel_spectrum;
  Shape shape = alone ? Shape() : lengths_along(source.shape(), other_axes(source.rank(), experiment.axes));
  shape.insert(shape.end(), batched.shape().begin() + 1, batched.shape().end());
  Array array = batched.reshaped(shape);
  if (!alone) array = transposed(array, inverse_order(order_with_last(source.rank(), experiment.axes)));
  const bool spectral = domain_of(stage) == Domain::frequency;
  // hfft and ihfft have the half array in space.
  const bool is_half = is_real() && spectral == (experiment.operation <= Operation::roundtrip) &&
                       batched.shape().back() == half_length(sizes.back());
  Shift shift = experiment.centered ? Shift::fftshift : Shift::none;
  if (transform) shift = has_forward() ? transform->output_shift : transform->input_shift;
  const bool lies_on_input =
      !alone && !spectral && domain_of(Stage::input) != Domain::frequency && array.shape() == source.shape();
  return array.with_metadata({.domain = domain_of(stage),
                              .centered = spectral && shift != Shift::none && !is_real(),
                              .transformed = alone ? all_axes(array.rank()) : experiment.axes,
                              .full_length = is_half ? sizes.back() : 0,
                              .roles = alone ? std::vector<AxisRole>() : source.metadata().roles,
                              .labels = alone ? std::vector<AxisLabel>() : labels_at(stage),
                              .affine = lies_on_input ? source.metadata().affine : std::nullopt});
}

std::vector<AxisLabel> Problem::labels_at(Stage stage) const {
  std::vector<AxisLabel> labels = operands.input.metadata().labels;
  const Shape periods = transform ? transform->periods() : sizes;
  for (std::size_t i = 0;
       !labels.empty() && domain_of(stage) != domain_of(Stage::input) && i < periods.size(); ++i)
    labels[experiment.axes[i]] = labels[experiment.axes[i]].transformed(periods[i], domain_of(stage));
  return labels;
}

}  // namespace fftscope
