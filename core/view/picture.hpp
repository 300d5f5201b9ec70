#pragma once

#include "core/view/render/frame.hpp"
#include "core/view/volumes.hpp"

namespace fftscope {

/// An axis of an array as it runs along one side of a picture.
struct PictureAxis {
  /// The position along the axis of a sample of the picture, and the other way round.
  [[nodiscard]] Index position(Index sample) const {
    return flipped ? length - 1 - sample % length : sample % length;
  }
  /// Counted from the origin.
  [[nodiscard]] Index number(Index sample) const { return position(sample) - origin; }

  /// -1 for the height of a line.
  int axis = -1;
  Index length = 1;
  bool flipped = false;
  /// The position of zero frequency, or 0.
  Index origin = 0;
  bool is_frequency = false;
  AxisLabel label;
};

/// Where each sample of a picture comes from.
struct PictureMap {
  /// The map of the picture that a frame shows at `slice`.
  static PictureMap of(const Frame& frame, const ArrayMetadata& metadata, const Shape& slice);

  /// The position in the array of a sample of the picture. Nothing for the empty end of a montage.
  [[nodiscard]] std::optional<Shape> position_at(Index row, Index column) const;
  /// The row and the column of a position, if it is in the picture.
  [[nodiscard]] std::optional<std::pair<Index, Index>> place_of(const Shape& wanted) const;
  /// The height of a sample over its width: 1 unless both have a spacing in one unit.
  [[nodiscard]] double aspect() const;

  PictureAxis rows;
  PictureAxis columns;
  /// Its pictures lie in reading order, `across` to a row.
  PictureAxis montage;
  Index across = 1;
  /// The position along the axes that the picture does not span.
  Shape position;
};

struct Picture {
  /// Rows by columns, after three channels if it is in colour. A line has one axis.
  Array values;
  PictureMap map;
};

enum class VolumeKind { stored, transformed, synthesized };

/// One picture of a volume, or its three planes. `array` is what the volumes were made from.
std::vector<Picture> pictures_of(const Array& array, const ViewSpec& spec, const Volumes& volumes,
                                 VolumeKind kind, const std::stop_token& stop = {});

/// The image that one sample of k-space stands for, on the grid of `image`.
Picture wave_picture(const PictureMap& image, Index row_frequency, Index column_frequency);

}  // namespace fftscope
