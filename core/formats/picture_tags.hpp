#pragma once

#include "core/array/array_metadata.hpp"

namespace fftscope {

/// The attribute whose text has a line for each GeoTIFF tag, with the tag's number, a space and its values.
inline constexpr const char* georeference_name = "georeference";

/// Whether it is 1, 72 or 96 pixels to the inch, which programs write when they know no size.
bool is_customary_resolution(double per_inch);

/// How a picture's samples become colours. Every picture format states it in this one way, so that a TIFF can
/// be told from a JPEG that is to be shown upside down.
struct PictureTags {
  [[nodiscard]] std::vector<Attribute> attributes() const;

  static constexpr const char* orientation_name = "orientation";
  static constexpr const char* photometric_name = "photometric interpretation";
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
