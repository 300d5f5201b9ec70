#pragma once

#include "core/view/render/colour_scale.hpp"
#include "core/view/render/viewport.hpp"

namespace fftscope {

struct Raster {
  int width = 0;
  int height = 0;
  std::vector<Rgb> pixels;
};

/// One plane through the ramp's colour map, or three as red, green and blue, at the mapping's size in
/// pixels. Outside the data it is transparent.
Raster rasterize(std::span<const Plane> planes, const Ramp& ramp, const Mapping& mapping);

}  // namespace fftscope
