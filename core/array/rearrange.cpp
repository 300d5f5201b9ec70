#include "core/array/rearrange.hpp"

#include <algorithm>
#include <array>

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

std::size_t IndexMap::densest_axis() const {
  std::size_t densest = shape_.size() - 1;
  const auto step = [&](std::size_t axis) { return std::abs(tables_[axis][1] - tables_[axis][0]); };
  for (std::size_t axis = 0; axis + 1 < shape_.size(); ++axis) {
    if (shape_[axis] > 1 && shape_[densest] > 1 && step(axis) < step(densest)) densest = axis;
  }
  return densest;
}

Array IndexMap::gather(const Array& source) const {
  if (source.is_outline()) return Array::outline(shape_, source.type());
  ArrayBuilder result(shape_, source.type());
  const Index width = shape_.back();
  const Index* columns = tables_.back().data();

  // A transpose reads across the source's rows. It then goes in tiles, of rows that are neighbours along the
  // densest axis, so that each cache line is used up before it is evicted.
  constexpr Index tile_side = 16;
  const std::size_t dense = densest_axis();
  const bool tiled = dense + 1 < shape_.size();
  const Index tile_width = tiled ? tile_side : width;
  const Index run = tiled ? shape_[dense] : 1;
  const Index rows_apart = tiled ? strides_of(shape_)[dense] / width : 1;
  const auto row_start = [&](Index visit) {
    if (rows_apart == 1) return visit * width;
    const Index line = visit / run;
    return ((line / rows_apart * run + visit % run) * rows_apart + line % rows_apart) * width;
  };

  source.visit([&]<class T>(std::span<const T> in) {
    const auto copy_band = [&](Index first_visit, Index height) {
      std::array<std::pair<const T*, T*>, tile_side> rows;
      for (Index y = 0; y < height; ++y) {
        const Index start = row_start(first_visit + y);
        rows[y] = {&in[(*this)(start)], result.data<T>() + start};
      }
      for (Index left = 0; left < width; left += tile_width) {
        const Index right = std::min(left + tile_width, width);
        for (const auto& [from, to] : std::span(rows).first(height)) {
          for (Index x = left; x < right; ++x) to[x] = from[columns[x] - columns[0]];
        }
      }
    };
    parallel_for(element_count(shape_) / width, std::max(grain_for(width), tiled ? tile_side : 1),
                 [&](Index begin, Index end) {
                   for (; begin < end; begin += tile_side) copy_band(begin, std::min(tile_side, end - begin));
                 });
  });
  return std::move(result).finish();
}

Array converted(const Array& array, ElementType type) {
  if (array.type() == type) return array;
  return array
      .visit([&](auto in) { return Array::generate(array.shape(), type, [in](Index i) { return in[i]; }); })
      .with_metadata(array.metadata());
}

Array transposed(const Array& array, const Axes& order) {
  if (std::ranges::is_sorted(order) || array.empty()) return array;
  ArrayMetadata metadata = array.metadata();
  metadata.affine.reset();
  metadata.trajectory.reset();
  metadata.columns.clear();
  const Axes destination = inverse_order(order);
  for (int& axis : metadata.transformed) axis = destination[axis];
  for (int& axis : metadata.upward) axis = destination[axis];
  for (std::size_t axis = 0; axis < metadata.roles.size(); ++axis)
    metadata.roles[axis] = array.metadata().role(order[axis]);
  for (std::size_t axis = 0; axis < metadata.labels.size(); ++axis)
    metadata.labels[axis] = array.metadata().label(order[axis]);
  return IndexMap::transposing(array.shape(), order).gather(array).with_metadata(metadata);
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
  return IndexMap::rolling(array.shape(), shift).gather(array).with_metadata(array.metadata());
}

Array flipped(const Array& array) {
  return Array::generate(array.shape(), array.type(), [&](Index i) { return array[array.size() - 1 - i]; });
}

Array cropped(const Array& array, const Shape& origin, const Shape& shape) {
  if (shape == array.shape()) return array;
  const Shape strides = strides_of(array.shape());
  const IndexMap map(shape, [&](int axis, Index i) { return (origin[axis] + i) * strides[axis]; });
  return map.gather(array).with_metadata(array.metadata());
}

Array as_components(const Array& array) {
  return {{array.size() * array.type().components()}, {array.type().precision, Field::real}, array.storage()};
}

Array as_complex_pairs(const Array& array) {
  Shape shape = array.shape();
  shape.back() /= 2;
  if (shape.back() == 1 && shape.size() > 1) shape.pop_back();
  return {shape, {array.type().precision, Field::complex}, array.storage(), array.metadata().without_axes()};
}

}  // namespace fftscope
