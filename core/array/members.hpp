#pragma once

#include "core/array/rearrange.hpp"

namespace fftscope {

/// An array seen as a batch: each member spans the transformed axes, and the other axes count members.
class Members {
 public:
  Members() = default;
  /// No axes means all of them.
  Members(Shape shape, Axes axes);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const Axes& axes() const { return axes_; }
  [[nodiscard]] Index count() const { return count_; }
  /// Elements in one member.
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index member_of(Index flat) const;

  /// The array with each member's elements together. Shares the values if they already are.
  [[nodiscard]] Array grouped(const Array& array) const { return transposed(array, order_); }
  /// Where an element of the grouped array lies in the original.
  [[nodiscard]] Index ungrouped_index(Index flat) const;

 private:
  Shape shape_;
  Axes axes_;
  Axes order_;
  Shape strides_;
  Index count_ = 1;
  Index size_ = 1;
};

}  // namespace fftscope
