#pragma once

#include <string>

#include "core/view/render/raster.hpp"

namespace fftscope {

/// The bytes of a PNG file.
std::string encode_png(const Raster& raster);

/// What the OpenCV library offers. It is opened on first use, because its codecs take long to load.
struct ImageCodecs {
  /// Channels first, in RGB order. Empty if the bytes cannot be decoded.
  Array (*decode)(std::span<const std::byte> bytes);
  std::string (*encode_png)(const Raster& raster);
};

}  // namespace fftscope
