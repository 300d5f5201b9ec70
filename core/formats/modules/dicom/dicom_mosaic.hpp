#pragma once

#include "core/formats/modules/dicom/dicom_frame.hpp"

namespace fftscope {

/// Siemens stores the slices of a volume side by side in one picture, on a square grid.
struct Mosaic {
  static bool is_in(const DicomElements& top);
  /// Nothing if Siemens' private attributes are gone, or do not fit the picture.
  static std::optional<Mosaic> of(const DicomElements& top, Index rows, Index columns);

  /// A frame for each slice, given that of the whole picture.
  [[nodiscard]] std::vector<DicomFrame> frames(const DicomFrame& whole, double slice_spacing) const;
  /// Copies one tile. Those beyond the slices only fill the grid.
  void copy_tile(Index tile, const std::byte* picture, Index sample_bytes, std::byte* target) const;

  Index slices = 0;
  Index tiles_along_side = 0;
  /// Of one tile.
  Index rows = 0;
  Index columns = 0;
  /// The direction from each slice to the next, if it is known.
  std::optional<Point> direction;
};

}  // namespace fftscope
