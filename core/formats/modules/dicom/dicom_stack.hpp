#pragma once

#include "core/formats/modules/dicom/dicom_file.hpp"

/// The order of the frames of a series.
namespace fftscope {

using DicomSeries = std::vector<DicomFile>;

/// Positions are rounded, so a slice within this share of a step of its place counts as evenly spaced.
inline constexpr double spacing_tolerance = 0.1;

/// One frame of a series. It must not outlive the series.
struct DicomSlice {
  [[nodiscard]] const DicomFrame& frame() const { return file->frames[number]; }

  const DicomFile* file = nullptr;
  std::size_t number = 0;
};

struct DicomStack {
  /// In the order of the array.
  std::vector<DicomSlice> slices;
  /// The axes that count them.
  FileAxes axes;
  Index slices_in_volume = 1;
  std::vector<std::string> left_out;
};

/// The frames one after another, along one axis.
DicomStack stored_stack(const DicomSeries& series);
/// Volumes whose slices ascend along their normal, if the frames form any. Sentences call the series `name`.
/// Throws InputError if its files do not belong together.
DicomStack sorted_stack(const DicomSeries& series, const std::string& name);

}  // namespace fftscope
