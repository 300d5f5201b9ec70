#include "core/run/single_transform.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

constexpr int dct_and_dst_kinds = 8;

TransformKind kind_of(const Experiment& experiment) {
  if (is_dct_or_dst(experiment.operation)) {
    const int number = static_cast<int>(experiment.operation) - static_cast<int>(Operation::dct1);
    return static_cast<TransformKind>(static_cast<int>(TransformKind::dct1) + number % dct_and_dst_kinds);
  }
  if (experiment.transform == Transform::c2c) return TransformKind::c2c;
  return experiment.transform == Transform::r2c ? TransformKind::r2c : TransformKind::c2r;
}

void refuse_unsuitable_lengths(const TransformSpec& spec, const Shape& input) {
  if (spec.kind == TransformKind::dct1 && std::ranges::min(spec.lengths) < 2) {
    throw InputError(fmt::format("A DCT-I needs at least 2 points along each axis, and this one is {}.",
                                 format_shape(spec.lengths)));
  }
  if (spec.packing == Packing::nyquist_in_zero && spec.lengths.back() % 2 == 1) {
    throw InputError(fmt::format("--packing nyquist-in-zero needs an even length, and this one is {}.",
                                 spec.lengths.back()));
  }
  if (spec.input_shift != Shift::none && spec.resized_shape(input) != input) {
    throw InputError(fmt::format(
        "--size {} resizes the input ({}), and --centered or --shift-input shifts it, which can be done in "
        "either order: give the input as it was after one of the two.",
        fmt::join(spec.lengths, ","), format_shape(input)));
  }
}

}  // namespace

std::optional<Direction> direction_of(Operation operation) {
  using enum Operation;
  if (operation == convolve || operation == roundtrip || operation == unknown) return std::nullopt;
  return operation == ifft || operation == ihfft || operation >= idct1 ? Direction::inverse
                                                                       : Direction::forward;
}

bool is_dct_or_dst(Operation operation) {
  return operation >= Operation::dct1 && operation <= Operation::idst4;
}

bool is_single_transform(const Experiment& experiment) {
  return direction_of(experiment.operation) && experiment.edits.empty();
}

bool describes_one_transform(const Experiment& experiment) {
  return !experiment.lengths.empty() || experiment.keep || experiment.input_shift ||
         experiment.output_shift || experiment.packing || experiment.orthogonalize;
}

bool is_shifted(const Experiment& experiment) {
  return experiment.centered || experiment.input_shift.value_or(Shift::none) != Shift::none ||
         experiment.output_shift.value_or(Shift::none) != Shift::none;
}

Index real_length_of(const Experiment& experiment, const Array& input, Index bins) {
  Index length = experiment.length > 0 ? experiment.length : input.metadata().full_length;
  if (length == 0) length = std::max<Index>(1, 2 * bins - 2);
  if (half_length(length) != bins) {
    throw InputError(fmt::format("A half spectrum of {} bins comes from a length of {} or {}, not {}.", bins,
                                 2 * bins - 2, 2 * bins - 1, length));
  }
  return length;
}

TransformSpec transform_of(const Experiment& experiment, const Array& input) {
  TransformSpec spec{
      .kind = kind_of(experiment),
      .direction = *direction_of(experiment.operation),
      .axes = experiment.axes,
      .lengths = experiment.lengths,
      .norm = experiment.norm.value_or(Norm::backward),
      .input_shift = experiment.input_shift.value_or(experiment.centered ? Shift::ifftshift : Shift::none),
      .output_shift = experiment.output_shift.value_or(experiment.centered ? Shift::fftshift : Shift::none),
      .keep = experiment.keep.value_or(Keep::complex),
      .packing = experiment.packing.value_or(Packing::none)};
  const std::vector<Orthogonalize> ways = ways_to_orthogonalize(spec.kind, spec.norm);
  spec.orthogonalize = ways.size() > 1 ? experiment.orthogonalize.value_or(ways.front()) : ways.front();
  if (spec.lengths.empty()) {
    spec.lengths = lengths_along(input.shape(), spec.axes);
    if (spec.kind == TransformKind::c2r)
      spec.lengths.back() = real_length_of(experiment, input, spec.lengths.back());
  }
  refuse_unsuitable_lengths(spec, input.shape());
  return spec;
}

Operation operation_of(const TransformSpec& spec) {
  const bool forward = spec.direction == Direction::forward;
  if (!spec.is_fourier()) {
    const int number = static_cast<int>(spec.kind) - static_cast<int>(TransformKind::dct1);
    return static_cast<Operation>(static_cast<int>(forward ? Operation::dct1 : Operation::idct1) + number);
  }
  if (forward) return spec.kind == TransformKind::c2r ? Operation::hfft : Operation::fft;
  return spec.kind == TransformKind::r2c ? Operation::ihfft : Operation::ifft;
}

Experiment completed_by(Experiment experiment, const TransformSpec& spec, const Shape& input) {
  const auto fill = []<class Enum>(std::optional<Enum>& stated, Enum found, Enum usual = Enum()) {
    if (!stated && found != usual) stated = found;
  };
  if (experiment.operation == Operation::unknown) experiment.operation = operation_of(spec);
  const bool same_axes =
      experiment.axes.empty() ||
      std::ranges::is_permutation(checked_axes(experiment.axes, static_cast<int>(input.size())), spec.axes);
  if (same_axes && (experiment.axes.empty() || experiment.lengths.empty())) experiment.axes = spec.axes;
  if (same_axes && experiment.lengths.empty() && spec.resized_shape(input) != input)
    experiment.lengths = spec.lengths;
  if (!experiment.transform && spec.is_fourier() && experiment.operation == operation_of(spec)) {
    experiment.transform = spec.kind == TransformKind::r2c ? Transform::r2c : Transform::c2r;
    if (spec.kind == TransformKind::c2c) experiment.transform = Transform::c2c;
  }
  if (same_axes && spec.kind == TransformKind::c2r && experiment.lengths.empty() && experiment.length == 0)
    experiment.length = spec.lengths.back();
  experiment.centered =
      experiment.centered ||
      (spec.kind == TransformKind::c2c && !experiment.input_shift && !experiment.output_shift &&
       spec.input_shift == Shift::ifftshift && spec.output_shift == Shift::fftshift);
  if (!experiment.centered) {
    fill(experiment.input_shift, spec.input_shift);
    fill(experiment.output_shift, spec.output_shift);
  }
  fill(experiment.norm, spec.norm);
  fill(experiment.keep, spec.keep);
  fill(experiment.packing, spec.packing);
  fill(experiment.orthogonalize, spec.orthogonalize, ways_to_orthogonalize(spec.kind, spec.norm).front());
  return experiment;
}

Experiment with_operation(Experiment experiment, Operation operation) {
  experiment.operation = operation;
  experiment.steps.clear();
  experiment.transform.reset();
  experiment.orthogonalize.reset();
  experiment.kernel_origin.reset();
  const bool is_chain = operation == Operation::convolve || operation == Operation::roundtrip;
  if (!is_chain && operation != Operation::ifft) experiment.edits.clear();
  if (operation != Operation::fft && operation != Operation::unknown) experiment.packing.reset();
  if (is_dct_or_dst(operation)) experiment.centered = false;
  if (is_chain || is_dct_or_dst(operation)) experiment.input_shift = experiment.output_shift = std::nullopt;
  if (is_chain) experiment.lengths.clear();
  if (is_chain || !experiment.edits.empty()) experiment.keep.reset();
  return experiment;
}

Experiment with_nothing_stated(Experiment experiment) {
  const bool convolves = experiment.operation == Operation::convolve;
  return {.input = std::move(experiment.input),
          .operation = convolves ? Operation::convolve : Operation::unknown,
          .kernel = std::move(experiment.kernel),
          .kernel_domain = experiment.kernel_domain,
          .mode = Mode::unknown,
          .precision = experiment.precision,
          .iterations = experiment.iterations,
          .narrow_format = experiment.narrow_format,
          .tolerance = experiment.tolerance};
}

}  // namespace fftscope
