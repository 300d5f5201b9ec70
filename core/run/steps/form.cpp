#include "core/run/steps/form.hpp"

#include "core/array/rearrange.hpp"

namespace fftscope {

Shape Form::lengths() const {
  Shape whole = sizes();
  if (outline.metadata().full_length > 0) whole.back() = outline.metadata().full_length;
  return whole;
}

Form Form::with_field(Field field) const {
  return {
      Array::outline(outline.shape(), {outline.type().precision, field}).with_metadata(outline.metadata())};
}

Form Form::with_sizes(const Shape& sizes) const {
  Shape shape = outline.shape();
  for (std::size_t i = 0; i < sizes.size(); ++i) shape[axes()[i]] = sizes[i];
  return {Array::outline(shape, outline.type()).with_metadata(outline.metadata())};
}

Form Form::with_other_axes(const Shape& sizes, Domain domain) const {
  Shape shape = members();
  shape.insert(shape.end(), sizes.begin(), sizes.end());
  ArrayMetadata metadata{
      .domain = domain,
      .transformed = last_axes(static_cast<int>(shape.size()), static_cast<int>(sizes.size()))};
  for (const int axis : other_axes(outline.rank(), axes())) {
    metadata.roles.push_back(outline.metadata().role(axis));
    metadata.labels.push_back(outline.metadata().label(axis));
  }
  metadata.roles.resize(outline.metadata().roles.empty() ? 0 : shape.size());
  metadata.labels.resize(outline.metadata().labels.empty() ? 0 : shape.size());
  return {Array::outline(shape, {outline.type().precision, Field::complex}).with_metadata(metadata)};
}

Array Form::batched(const Array& values) const {
  return transposed(values, order_with_last(outline.rank(), axes())).reshaped(layout().shape());
}

Array Form::presented(const Array& batched) const {
  const Axes order = order_with_last(outline.rank(), axes());
  return transposed(batched.reshaped(lengths_along(outline.shape(), order)), inverse_order(order))
      .with_metadata(outline.metadata());
}

}  // namespace fftscope
