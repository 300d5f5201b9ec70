#pragma once

#include "core/array/array_metadata.hpp"

namespace fftscope {

/// What a PNG, JPEG, WebP, BMP or Radiance file holds beside the pixels that OpenCV decodes.
struct ImageLayout {
  /// Where the first picture ends. It lies beyond the end of a JPEG that is cut short.
  Index end = 0;
  std::vector<Attribute> attributes;
  bool is_animated = false;
  /// In pixels. It is set only for a PNG.
  Index longest_side = 0;
  /// How many levels a grey PNG with fewer than eight bits has. Otherwise zero.
  int grey_levels = 0;
};

/// `content` is a whole file. Whatever makes no sense in it is left for OpenCV to refuse.
ImageLayout image_layout_of(std::string_view content);

}  // namespace fftscope
