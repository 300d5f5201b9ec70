#pragma once

#include "core/formats/file_axes.hpp"
#include "core/formats/input_file.hpp"

/// What many readers have to say in the same words.
namespace fftscope {

/// Notes that `count` bytes of the file belong to nothing that was read, if there are any.
Array with_unread_bytes(const Array& values, const InputFile& file, Index count);

/// Whether libjpeg has printed that it made up some pixels, of which it tells in no other way.
bool tells_of_corrupt_jpeg(std::string_view messages);
std::string corrupt_jpeg_remark(const std::string& name);

/// Adds each attribute unless `values` has one of that name.
Array with_attributes(const Array& values, const std::vector<Attribute>& attributes);
/// The attributes of a stack: those of its first slice, and one that stands for how the others depart from
/// them.
std::vector<Attribute> stacked_attributes(std::span<const std::vector<Attribute>* const> slices);
/// Null if `values` has no attribute of that name.
const Attribute* find_attribute(const Array& values, std::string_view name);

/// `values` with the metadata that one of our own writers left in `file`, as JSON.
Array with_saved_metadata(const Array& values, const InputFile& file, std::string_view json);

/// How a picture's samples become colours. Every picture format states it in this one way, so that a TIFF can
/// be told from a JPEG that is to be shown upside down.
struct PictureMeaning {
  [[nodiscard]] std::vector<Attribute> attributes() const;

  static constexpr const char* orientation_name = "orientation";
  static constexpr const char* white_is_zero = "white is zero";

  /// As TIFF and EXIF number it. 1 has the first row at the top, and the first column at the left.
  int orientation = 1;
  /// Empty for grey levels or red, green and blue that grow brighter from zero.
  std::string photometric;
  /// A digest, if the samples are indices of colours.
  std::string palette;
  /// The bytes of an ICC profile.
  std::string_view colour_profile;
  /// Whatever else ties the samples to measured values.
  std::string calibration;
};

}  // namespace fftscope
