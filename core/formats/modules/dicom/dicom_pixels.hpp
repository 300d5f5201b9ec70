#pragma once

#include "core/formats/modules/dicom/dicom_elements.hpp"
#include "core/formats/modules/dicom/dicom_layout.hpp"
#include "core/formats/samples.hpp"

namespace fftscope {

/// The frames of one DICOM file as it stores them.
struct DicomPixels {
  /// Throws InputError if the file does not hold as many pixels as its header gives.
  DicomPixels(const InputFile& file, const DicomElements& top, DicomLayout found);

  [[nodiscard]] Index frame_bytes() const { return rows * columns * samples * type.bytes(); }
  /// Any uncompressed bytes that follow the last frame.
  [[nodiscard]] std::string spare_bytes(const InputFile& file, const DicomElements& top) const;
  /// Gives `take` each frame's number and samples, perhaps from several threads. Returns false if a JPEG
  /// picture is corrupt, so that its decoder has made up some of the pixels.
  [[nodiscard]] bool read(const InputFile& file,
                          const std::function<void(Index, std::span<const std::byte>)>& take) const;

  DicomLayout layout;
  Index frames = 0;
  Index rows = 0;
  Index columns = 0;
  /// Of each pixel.
  Index samples = 1;
  /// A frame has all of one sample before the next, and not the samples of each pixel together.
  bool has_planes = false;
  SampleType type;
  /// Which bits of a sample hold its value. The others may hold anything, such as an overlay.
  int bits_stored = 0;
  int high_bit = 0;
  /// Why they cannot be read; empty if they can.
  std::string obstacle;
};

}  // namespace fftscope
