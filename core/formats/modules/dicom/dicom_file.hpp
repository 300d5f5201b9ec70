#pragma once

#include "core/formats/modules/dicom/dicom_mosaic.hpp"
#include "core/formats/modules/dicom/dicom_palette.hpp"
#include "core/formats/modules/dicom/dicom_pixels.hpp"

/// One DICOM file as frames of values, with any palette applied and any mosaic cut apart.
namespace fftscope {

/// What the user wants to have as the file stores it.
struct DicomChoices {
  /// No slope and no palette is applied.
  bool keeps_values = false;
  /// Frames are neither sorted nor cut apart.
  bool keeps_frames = false;
};

struct DicomFile {
  /// Reads everything but the pixels. Throws InputError.
  DicomFile(const InputFile& file, DicomChoices choices);

  /// Gives `take` each frame's number and samples, as `type`, perhaps from several threads. Adds to
  /// `left_out` what only the pixels show.
  void read_frames(const InputFile& file, const std::function<void(Index, const std::byte*)>& take);
  /// Every attribute at the top level that is text or a number, the patient's name included.
  [[nodiscard]] FileHeader entries(const InputFile& file) const;

  std::string name;
  std::string series_uid;
  std::string series_number;
  double instance_number = 0;
  /// Why its values cannot be read; empty if they can.
  std::string obstacle;
  /// Of one frame: its rows, its columns and any colours, in the order in which `read_frames` gives them.
  FileAxes axes;
  SampleType type;
  /// What the header gives, in millimetres and milliseconds; zero if it gives none.
  double slice_spacing = 0;
  double slice_thickness = 0;
  double frame_time = 0;
  /// How many files the image says that it was split into; zero if it is whole.
  double concatenated_files = 0;
  /// None for a file that is no image, such as a report or a directory.
  std::vector<DicomFrame> frames;
  /// Every image has the same names here in the same order, and each has only a text.
  std::vector<Attribute> attributes;
  std::vector<std::string> left_out;

  std::optional<DicomPixels> pixels;
  std::optional<Mosaic> mosaic;
  /// Set if it is to be applied.
  std::optional<DicomPalette> palette;
};

}  // namespace fftscope
