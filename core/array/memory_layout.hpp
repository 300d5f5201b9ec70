#pragma once

#include "core/array/shape.hpp"

namespace fftscope {

/// How an array lies in memory: a length and a stride for each axis, as in FFTW's guru interface. Padded
/// rows, column-major order and the distance between batch members are all just strides, and so are split
/// and interleaved complex values, whose two parts are one more axis.
struct MemoryLayout {
  /// Without gaps. `order` lists the axes from the slowest to the fastest.
  static MemoryLayout dense(const Shape& lengths, const Axes& order);
  static MemoryLayout row_major(const Shape& lengths) {
    return dense(lengths, all_axes(static_cast<int>(lengths.size())));
  }

  /// The layout of a complex array's real numbers, whose imaginary parts follow their real ones directly.
  [[nodiscard]] MemoryLayout interleaved() const;
  /// The same where each run of `block` real parts is followed by its imaginary parts.
  [[nodiscard]] MemoryLayout split(Index block) const;

  /// Where the element lies that comes at `flat` in row-major order.
  [[nodiscard]] Index offset_of(Index flat) const {
    Index offset = 0;
    for (std::size_t axis = lengths.size(); axis-- > 0; flat /= lengths[axis])
      offset += flat % lengths[axis] * strides[axis];
    return offset;
  }

  /// The inverse of offset_of, for a layout without gaps.
  [[nodiscard]] Index element_at(Index offset) const {
    Index flat = 0;
    for (std::size_t axis = 0; axis < lengths.size(); ++axis)
      flat = flat * lengths[axis] + offset / strides[axis] % lengths[axis];
    return flat;
  }

  Shape lengths;
  Shape strides;
};

}  // namespace fftscope
