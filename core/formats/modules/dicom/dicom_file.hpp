#pragma once

#include "core/formats/file_axes.hpp"
#include "core/formats/modules/dicom/dicom_layout.hpp"
#include "core/formats/sample_decoder.hpp"

/// One DICOM file, through GDCM.
namespace fftscope {

struct DicomFrame {
  /// How far along the slice normal it lies, in mm, if the file says.
  std::optional<double> depth;
  std::vector<double> orientation;
  Rescale rescale;
};

struct DicomFile {
  /// Reads everything but the pixels. Throws InputError.
  explicit DicomFile(const InputFile& file);

  /// Gives `take` each frame's number and stored samples, as `type`, perhaps from several threads.
  void read_frames(const InputFile& file, const std::function<void(Index, const std::byte*)>& take) const;
  /// Every attribute at the top level that is text or a number, the patient's name included.
  [[nodiscard]] FileHeader entries(const InputFile& file) const;

  std::string name;
  std::string series_uid;
  std::string series_number;
  double instance_number = 0;
  /// Why its values cannot be read; empty if they can.
  std::string obstacle;
  /// Of one frame: its rows, its columns and any colours, in the order in which they are stored.
  FileAxes axes;
  SampleType type;
  /// How many of a sample's lowest bits hold its value.
  int bits_stored = 0;
  /// What the header gives, for frames that have no position.
  double slice_spacing = 0;
  /// None for a file that is no image, such as a report or a directory.
  std::vector<DicomFrame> frames;
  DicomLayout layout;
};

}  // namespace fftscope
