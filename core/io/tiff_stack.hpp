#pragma once

#include "core/array/meaning.hpp"

namespace fftscope {

/// The axes that count a TIFF's pages, slowest first.
struct TiffStack {
  Shape shape;
  std::vector<AxisRole> roles;
};

/// What an ImageJ or OME description says of the pages; nothing for any other.
std::optional<TiffStack> described_stack(std::string_view description);

/// The whole array's shape in a description by tifffile, or by write_tiff.
std::optional<Shape> described_shape(std::string_view description);

}  // namespace fftscope
