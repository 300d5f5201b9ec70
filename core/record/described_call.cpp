#include "core/record/described_call.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/array/precision.hpp"
#include "core/array/rearrange.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope {
namespace {

/// A library may work in the precision of its input, whatever it returns.
record::Number number_of(const Array& input, const Array& output) {
  const NumberFormat format = input.metadata().stored_as_integers()
                                  ? stored_format(output)
                                  : coarser(stored_format(input), stored_format(output));
  for (const record::Number number : {record::Number::f64, record::Number::f16, record::Number::bf16}) {
    if (format_of(number) == format) return number;
  }
  return record::Number::f32;
}

/// As in FFTW, an inverse DCT or DST is the forward one of another kind.
CallSite site_of_transform(const TransformSpec& spec, const Shape& output) {
  TransformSpec forward = spec;
  CallSite site{.norm = spec.norm, .orthogonalize = spec.orthogonalize};
  record::Signature& signature = site.signature;
  if (spec.is_fourier()) {
    signature.kind = static_cast<record::Kind>(spec.kind);
    signature.is_inverse = spec.direction == Direction::inverse;
  } else {
    forward.kind = spec.computed_kind();
    forward.direction = Direction::forward;
    signature.kind = static_cast<record::Kind>(
        choose_name(name_of(operation_of(forward)), record::kind_names, "kind of transform"));
    if (spec.direction == Direction::inverse && (spec.norm == Norm::backward || spec.norm == Norm::forward))
      site.norm = spec.norm == Norm::backward ? Norm::forward : Norm::backward;
  }
  signature.rank = static_cast<int>(spec.lengths.size());
  std::ranges::copy(spec.lengths, signature.lengths.begin());
  signature.batch =
      element_count(lengths_along(output, other_axes(static_cast<int>(output.size()), spec.axes)));
  return site;
}

/// A copy that is cut or padded with zeros along each axis.
Array copy_resized(const Array& array, const Shape& shape, Field field) {
  const IndexMap source(shape, [&, strides = strides_of(array.shape())](int axis, Index i) {
    return i < array.shape()[axis] ? i * strides[axis] : array.size();
  });
  const bool keeps_shape = shape == array.shape();
  return array.visit([&](auto values) {
    return Array::generate(shape, {array.type().precision, field}, [&](Index i) {
      const Index at = keeps_shape ? i : source(i);
      return at < array.size() ? values[at] : 0;
    });
  });
}

}  // namespace

DescribedCall::DescribedCall(Experiment experiment, const Array& input, const Array& output) {
  if (!direction_of(experiment.operation) || input.empty() || experiment.axes.empty() ||
      std::ssize(experiment.axes) > record::most_axes ||
      (!experiment.lengths.empty() && experiment.lengths.size() != experiment.axes.size()))
    throw InputError("The call is not one transform of some values, along 1 to 12 axes.");
  experiment.axes = checked_axes(experiment.axes, input.rank());
  const TransformSpec spec = transform_of(experiment, input);
  if (spec.result_shape(input.shape()) != output.shape())
    throw InputError(fmt::format("The call was taken to give {}, and it gave {}.",
                                 format_shape(spec.result_shape(input.shape())),
                                 format_shape(output.shape())));
  site_ = site_of_transform(spec, output.shape());
  site_.signature.number = number_of(input, output);
  order_ = order_with_last(input.rank(), spec.axes);
  ordered_lengths_ = lengths_along(output.shape(), order_);
  const bool starts_complex = spec.kind == TransformKind::c2c || spec.kind == TransformKind::c2r;
  const auto dense = [&](const Array& array, const Shape& shape, Field field) {
    return transposed(copy_resized(array, shape, field), order_);
  };
  data_.input =
      dense(input, spec.resized_shape(input.shape()), starts_complex ? Field::complex : input.type().field)
          .reshaped(input_shape(site_.signature));
  data_.output = dense(output, output.shape(), output.type().field).reshaped(output_shape(site_.signature));
}

CallSite DescribedCall::site(std::string library, std::string function) const {
  CallSite site = site_;
  site.provenance["library"] = std::move(library);
  site.function = std::move(function);
  return site;
}

Array DescribedCall::in_own_axes(const Array& output) const {
  return transposed(converted(output, data_.output.type()).reshaped(ordered_lengths_), inverse_order(order_));
}

}  // namespace fftscope
