#include "core/array/rearrange.hpp"

#include <algorithm>

namespace fftscope {

IndexMap::IndexMap(Shape shape, const std::function<Index(int, Index)>& offset)
    : shape_(std::move(shape)), tables_(shape_.size()) {
  for (int axis = 0; axis < std::ssize(shape_); ++axis) {
    tables_[axis].resize(shape_[axis]);
    for (Index i = 0; i < shape_[axis]; ++i) tables_[axis][i] = offset(axis, i);
  }
}

IndexMap IndexMap::rolling(const Shape& shape, const Shape& shift) {
  const Shape strides = strides_of(shape);
  return {shape, [&](int axis, Index i) { return wrapped(i - shift[axis], shape[axis]) * strides[axis]; }};
}

IndexMap IndexMap::mirroring(const Shape& shape, const Axes& axes) {
  const Shape strides = strides_of(shape);
  return {shape, [&](int axis, Index i) {
            return (std::ranges::count(axes, axis) > 0 ? wrapped(-i, shape[axis]) : i) * strides[axis];
          }};
}

IndexMap IndexMap::transposing(const Shape& shape, const Axes& order) {
  const Shape strides = strides_of(shape);
  return {lengths_along(shape, order), [&](int axis, Index i) { return i * strides[order[axis]]; }};
}

Array IndexMap::gather(const Array& source) const {
  ArrayBuilder result(shape_, source.type());
  const Index width = shape_.back();
  const std::vector<Index>& columns = tables_.back();
  source.visit([&]<class T>(std::span<const T> in) {
    parallel_for(element_count(shape_) / width, grain_for(width), [&](Index begin, Index end) {
      for (Index row = begin; row < end; ++row) {
        const Index base = (*this)(row * width) - columns[0];
        T* out = result.data<T>() + row * width;
        for (Index x = 0; x < width; ++x) out[x] = in[base + columns[x]];
      }
    });
  });
  return std::move(result).finish();
}

Array converted(const Array& array, ElementType type) {
  if (array.type() == type) return array;
  return array
      .visit([&](auto in) { return Array::generate(array.shape(), type, [in](Index i) { return in[i]; }); })
      .with_meaning(array.meaning());
}

Array transposed(const Array& array, const Axes& order) {
  if (std::ranges::is_sorted(order) || array.empty()) return array;
  Meaning meaning = array.meaning();
  const Axes destination = inverse_order(order);
  for (int& axis : meaning.transformed) axis = destination[axis];
  for (std::size_t axis = 0; axis < meaning.roles.size(); ++axis)
    meaning.roles[axis] = array.meaning().role(order[axis]);
  return IndexMap::transposing(array.shape(), order).gather(array).with_meaning(meaning);
}

Axes inverse_order(const Axes& order) {
  Axes inverse(order.size());
  for (int axis = 0; axis < std::ssize(order); ++axis) inverse[order[axis]] = axis;
  return inverse;
}

Axes order_with_last(int rank, const Axes& axes) {
  Axes order = other_axes(rank, axes);
  for (const int axis : axes) order.push_back(axis);
  return order;
}

Array rolled(const Array& array, const Shape& shift) {
  return IndexMap::rolling(array.shape(), shift).gather(array).with_meaning(array.meaning());
}

Array flipped(const Array& array) {
  return Array::generate(array.shape(), array.type(), [&](Index i) { return array[array.size() - 1 - i]; });
}

Array cropped(const Array& array, const Shape& origin, const Shape& shape) {
  if (shape == array.shape()) return array;
  const Shape strides = strides_of(array.shape());
  const IndexMap map(shape, [&](int axis, Index i) { return (origin[axis] + i) * strides[axis]; });
  return map.gather(array).with_meaning(array.meaning());
}

Array as_components(const Array& array) {
  return {{array.size() * array.type().components()}, {array.type().precision, Field::real}, array.storage()};
}

}  // namespace fftscope
