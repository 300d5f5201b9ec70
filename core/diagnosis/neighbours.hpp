#pragma once

#include "core/array/element.hpp"
#include "core/array/shape.hpp"

namespace fftscope {

/// Predicts an element of a smooth or stepped function from the elements round it.
class Neighbours {
 public:
  explicit Neighbours(const Shape& shape) : shape_(shape), strides_(strides_of(shape)) {}

  /// Of the predictions along each axis, the one that is nearest to the function's own value.
  template <class Function>
  [[nodiscard]] Complex prediction(Index i, const Function& value_at) const {
    const Complex own = value_at(i);
    Complex best = 1;
    const auto consider = [&](Complex value) {
      if (modulus(value - own) < modulus(best - own)) best = value;
    };
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      if (shape_[axis] < shortest_axis) continue;
      const Index position = i / strides_[axis] % shape_[axis];
      const auto at = [&](Index distance) {
        return value_at(i + (wrapped(position + distance, shape_[axis]) - position) * strides_[axis]);
      };
      const std::array before{at(-1), at(-2), at(-3)};
      const std::array after{at(1), at(2), at(3)};
      consider((15.0 * (before[0] + after[0]) - 6.0 * (before[1] + after[1]) + before[2] + after[2]) / 20.0);
      for (const auto& side : {before, after}) {
        consider(side[0]);
        consider(3.0 * (side[0] - side[1]) + side[2]);
      }
    }
    return best;
  }

 private:
  static constexpr Index shortest_axis = 8;

  Shape shape_;
  Shape strides_;
};

}  // namespace fftscope
