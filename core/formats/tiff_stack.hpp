#pragma once

#include "core/array/array_metadata.hpp"

namespace fftscope {

/// The axes that count a TIFF's pages, slowest first.
struct TiffStack {
  Shape shape;
  std::vector<AxisRole> roles;
};

/// The text between the first `state` and the next of `closings`.
std::string_view text_after(std::string_view text, std::string_view state, std::string_view closings);

/// What an ImageJ or OME description says of the pages; nothing for any other.
std::optional<TiffStack> described_stack(std::string_view description);

/// The whole array's shape in a description by tifffile, or by write_tiff.
std::optional<Shape> described_shape(std::string_view description);

}  // namespace fftscope
