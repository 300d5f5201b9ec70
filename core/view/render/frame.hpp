#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// How an array lies on the screen: a spectrum is centred and whole, two axes span the picture, and the
/// others choose a slice. Positions here count along the array as it is shown.
class Frame {
 public:
  Frame() = default;
  explicit Frame(const Array& array);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  /// -1 for a vector.
  [[nodiscard]] int row_axis() const { return row_axis_; }
  [[nodiscard]] int column_axis() const { return column_axis_; }
  [[nodiscard]] Index height() const { return row_axis_ < 0 ? 1 : shape_[row_axis_]; }
  [[nodiscard]] Index width() const { return shape_[column_axis_]; }
  [[nodiscard]] bool is_vector() const { return row_axis_ < 0; }
  /// The other axes that are longer than 1.
  [[nodiscard]] Axes slice_axes() const;
  [[nodiscard]] bool is_spectrum() const { return metadata_.domain == Domain::frequency; }
  [[nodiscard]] bool is_frequency(int axis) const;
  /// The position that is labelled 0.
  [[nodiscard]] Index origin(int axis) const { return is_frequency(axis) ? shape_[axis] / 2 : 0; }
  [[nodiscard]] AxisRole role(int axis) const { return metadata_.role(axis); }
  /// "x", "ky", "coil".
  [[nodiscard]] std::string axis_name(int axis) const;

  /// `wanted` where it fits; otherwise the middle of a volume and the first of a batch.
  [[nodiscard]] Shape slice(const Shape& wanted) const;
  [[nodiscard]] Shape position(Shape slice, Index row, Index column) const;
  [[nodiscard]] Shape position_of(Index flat) const;

  struct Element {
    Index flat;
    /// It is the conjugate of that element, in the half of a spectrum that is not stored.
    bool mirrored;
  };
  [[nodiscard]] Element element_at(const Shape& position) const;
  [[nodiscard]] Complex value_at(const Array& array, const Shape& position) const;
  /// `count` values along a row from `position` on, times `gain`.
  void read_row(const Array& array, Shape position, Index count, double gain, double* real,
                double* imaginary) const;

 private:
  [[nodiscard]] Index roll(int axis) const { return metadata_.centered ? 0 : origin(axis); }

  ArrayMetadata metadata_;
  Shape shape_{0};
  Shape stored_;
  Shape strides_;
  int row_axis_ = -1;
  int column_axis_ = 0;
};

}  // namespace fftscope
