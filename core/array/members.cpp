#include "core/array/members.hpp"

#include <algorithm>

namespace fftscope {

Members::Members(Shape shape, Axes axes)
    : shape_(std::move(shape)), axes_(std::move(axes)), strides_(strides_of(shape_)) {
  const auto rank = static_cast<int>(shape_.size());
  if (axes_.empty()) axes_ = all_axes(rank);
  Axes ascending = axes_;
  std::ranges::sort(ascending);
  order_ = order_with_last(rank, ascending);
  size_ = element_count(lengths_along(shape_, axes_));
  count_ = element_count(lengths_along(shape_, other_axes(rank, axes_)));
}

Index Members::member_of(Index flat) const {
  Index member = 0;
  for (const int axis : std::span(order_).first(order_.size() - axes_.size())) {
    member = member * shape_[axis] + flat / strides_[axis] % shape_[axis];
  }
  return member;
}

Index Members::ungrouped_index(Index flat) const {
  Index index = 0;
  for (auto axis = order_.rbegin(); axis != order_.rend(); flat /= shape_[*axis++]) {
    index += flat % shape_[*axis] * strides_[*axis];
  }
  return index;
}

}  // namespace fftscope
