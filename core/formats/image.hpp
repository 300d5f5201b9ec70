#pragma once

#include <string>

#include "core/view/render/raster.hpp"

namespace fftscope {

/// The bytes of a PNG file.
std::string encode_png(const Raster& raster);
/// What write_png keeps of an array: "an 8-bit picture of one slice of 4x16x16 of float32".
std::string picture_description(const Array& array);

/// What the OpenCV library offers. It is opened on first use, because its codecs take long to load.
struct ImageCodecs {
  /// Channels first, in RGB order. Empty if the bytes cannot be decoded.
  Array (*decode)(std::span<const std::byte> bytes);
};

}  // namespace fftscope
