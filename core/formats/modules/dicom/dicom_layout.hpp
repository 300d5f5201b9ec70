#pragma once

#include "core/formats/input_file.hpp"

namespace fftscope {

/// Where the pixels of a DICOM file lie.
struct DicomLayout {
  enum class Pixels { none, integers, floats, doubles };

  Pixels pixels = Pixels::none;
  /// Set if they are uncompressed, and so can be read where they lie.
  std::optional<Index> offset;
  Index bytes = 0;
  bool is_big_endian = false;
  /// They are stored as 16-bit words, whose bytes a big-endian file swaps even if a pixel has 8 bits.
  bool has_words = false;
  /// The whole file is compressed, so nothing else here is known.
  bool is_deflated = false;
  bool describes_an_image = false;
  bool has_spectroscopy = false;
};

/// Steps over every element, and refuses a file that ends inside one. GDCM would abort on some such files,
/// and fill others with zeros.
DicomLayout dicom_layout_of(const InputFile& file);

}  // namespace fftscope
