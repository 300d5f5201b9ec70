#pragma once

#include "core/formats/input_file.hpp"

namespace fftscope {

/// Where the pixels of a DICOM file lie.
struct DicomLayout {
  enum class Pixels { none, integers, floats, doubles };
  struct Fragment {
    Index offset = 0;
    Index bytes = 0;
    /// It begins a JPEG, JPEG-LS or JPEG 2000 picture, and so a frame.
    bool starts_a_picture = false;
  };

  Pixels pixels = Pixels::none;
  /// Set if they are uncompressed, and so can be read where they lie.
  std::optional<Index> offset;
  Index bytes = 0;
  /// The pieces that compressed pixels come in.
  std::vector<Fragment> fragments;
  bool is_rle = false;
  bool is_big_endian = false;
  /// They are stored as 16-bit words, whose bytes a big-endian file swaps even if a pixel has 8 bits.
  bool has_words = false;
  /// The whole file is compressed, so nothing else here is known.
  bool is_deflated = false;
  bool describes_an_image = false;
  bool has_spectroscopy = false;
  /// The UID of its kind of object, such as an MR image or a report.
  std::string sop_class;
};

/// Steps over every element, and refuses a file that ends inside one. GDCM would abort on some such files,
/// and fill others with zeros.
DicomLayout dicom_layout_of(const InputFile& file);

}  // namespace fftscope
