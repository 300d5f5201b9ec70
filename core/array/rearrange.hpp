#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// Maps a flat index to a sum of one table entry for each axis. Rolls, flips, crops and transposes all
/// have this form.
class IndexMap {
 public:
  /// `offset(axis, i)` is what position i along that axis of `shape` adds to the mapped index.
  IndexMap(Shape shape, const std::function<Index(int, Index)>& offset);

  static IndexMap rolling(const Shape& shape, const Shape& shift);
  /// To index -i, modulo the length, along `axes`.
  static IndexMap mirroring(const Shape& shape, const Axes& axes);
  /// From the shape whose axis d is `shape[order[d]]`, back into `shape`.
  static IndexMap transposing(const Shape& shape, const Axes& order);

  [[nodiscard]] const Shape& shape() const { return shape_; }

  Index operator()(Index flat) const {
    Index mapped = 0;
    for (std::size_t axis = shape_.size(); axis-- > 1; flat /= shape_[axis])
      mapped += tables_[axis][flat % shape_[axis]];
    return mapped + tables_[0][flat];
  }

  /// The array of this map's shape whose element i is `source[map(i)]`.
  [[nodiscard]] Array gather(const Array& source) const;

 private:
  /// The axis along which neighbours lie closest together in the source.
  [[nodiscard]] std::size_t densest_axis() const;

  Shape shape_;
  std::vector<std::vector<Index>> tables_;
};

/// The values as `type`. Shares them if they already are.
Array converted(const Array& array, ElementType type);
/// As numpy.transpose. Roles and labels move with their axes.
Array transposed(const Array& array, const Axes& order);
Axes inverse_order(const Axes& order);
/// The order that moves `axes` to the end.
Axes order_with_last(int rank, const Axes& axes);
/// As numpy.roll, with one shift for each axis.
Array rolled(const Array& array, const Shape& shift);
/// Backwards along every axis.
Array flipped(const Array& array);
Array cropped(const Array& array, const Shape& origin, const Shape& shape);
/// The real and imaginary parts of a complex array as a flat real one. Shares the values.
Array as_components(const Array& array);
/// A real array whose last axis is even, with each two neighbours as one complex value. A last axis of 2 is
/// dropped. Shares the values.
Array as_complex_pairs(const Array& array);

}  // namespace fftscope
