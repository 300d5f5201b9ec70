#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// Where the samples of a non-Cartesian scan lie, in cycles per field of view. A trajectory is laid out as
/// BART's: any frames, then the spokes, the samples of each, and last kx, ky and perhaps kz.
class SamplePositions {
 public:
  /// `name` is what messages call it. Throws InputError if the array is no trajectory.
  SamplePositions(const Array& trajectory, std::string name);

  /// The lengths of the leading axes, each position along which has samples of its own.
  [[nodiscard]] const Shape& frames() const { return frames_; }
  /// The lengths of the axes that count one frame's samples.
  [[nodiscard]] const Shape& sizes() const { return sizes_; }
  /// Of a sample counted over all frames. Coordinate 0 is kx.
  [[nodiscard]] double at(Index sample, int coordinate) const {
    return coordinate < coordinates_ ? values_[sample * coordinates_ + coordinate].real() : 0;
  }

  /// 3 if it leaves the plane kz = 0, and otherwise 2.
  [[nodiscard]] int rank() const { return reach_[2] > 0 ? 3 : 2; }
  /// The picture that it states, or else the least even one that holds its frequencies.
  [[nodiscard]] Shape picture_shape() const;
  /// The trajectory, which then states this picture.
  [[nodiscard]] Array stating(const Shape& picture) const;
  /// Throws InputError unless its units and axes suit this picture.
  void check_picture(const Shape& picture) const;
  /// Throws InputError unless the data has a value for each sample.
  void check_data(const Array& samples) const;

 private:
  Array values_;
  std::string name_;
  Shape frames_;
  Shape sizes_;
  Index coordinates_ = 0;
  /// The largest modulus of each coordinate.
  std::array<double, 3> reach_{};
};

/// The spokes of `radial:SPOKES`; nothing for any other text. Throws InputError for a wrong number.
std::optional<Index> named_spokes(std::string_view text);
/// Spokes at equal angles, with twice as many samples as the 2-D picture's longer side.
Array radial_trajectory(Index spokes, const Shape& picture);

}  // namespace fftscope
