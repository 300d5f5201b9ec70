#include "core/view/render/colour_map.hpp"

#include <cmath>
#include <vector>

namespace fftscope {
namespace {

Palette interpolated(const std::vector<Rgb>& stops) {
  Palette colours{};
  for (std::size_t i = 0; i < colours.size(); ++i) {
    const double position = static_cast<double>(i * (stops.size() - 1)) / (colours.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(position), stops.size() - 2);
    colours[i] = opaque;
    for (const unsigned shift : {0U, 8U, 16U}) {
      const double level =
          std::lerp(stops[below] >> shift & 255U, stops[below + 1] >> shift & 255U, position - below);
      colours[i] |= static_cast<Rgb>(std::lround(level)) << shift;
    }
  }
  return colours;
}

Palette limit_palette() {
  const Palette within = interpolated({0x101114, 0x25282d, 0x464a52, 0x9a9ea6});
  const Palette beyond = interpolated({0xc2410c, 0xea580c, 0xf97f1e, 0xfbae3c});
  Palette colours{};
  constexpr auto greys = static_cast<std::size_t>(limit_position * colours.size());
  for (std::size_t i = 0; i < colours.size(); ++i)
    colours[i] = i < greys ? within[i * colours.size() / greys]
                           : beyond[(i - greys) * colours.size() / (colours.size() - greys)];
  return colours;
}

}  // namespace

const Palette& palette_of(ColourMap map) {
  // Samples of viridis and magma (Smith and van der Walt, CC0) and of twilight (Bechtold, MIT).
  static const std::array palettes{
      interpolated({0x000000, 0xffffff}),
      interpolated({0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d, 0x2c728e, 0x26828e, 0x21918c,
                    0x1fa088, 0x28ae80, 0x3fbc73, 0x5ec962, 0x84d44b, 0xaddc30, 0xd8e219, 0xfde725}),
      interpolated({0x000004, 0x0a0822, 0x1d1147, 0x36106b, 0x51127c, 0x6a1c81, 0x832681, 0x9c2e7f, 0xb73779,
                    0xd0416f, 0xe75263, 0xf56b5c, 0xfc8961, 0xfea772, 0xfec488, 0xfde2a3, 0xfcfdbf}),
      interpolated({0x0b3d80, 0x2f74b8, 0x8fbcdc, 0xf1f1f1, 0xf0a585, 0xcb4a3c, 0x7d0c22}),
      interpolated({0xe2d9e2, 0xc4ced4, 0x95b5c7, 0x7297c1, 0x6276ba, 0x5e51ad, 0x592a8f, 0x45135c, 0x2f1436,
                    0x4a1342, 0x741e4f, 0x983550, 0xb25652, 0xc27c63, 0xcca389, 0xd8c7be, 0xe2d9e2}),
      limit_palette(),
      interpolated({0x2fd9d9, 0x4d7cff, 0xe055f0, 0xff4d4d, 0xf2d433, 0x4fdc4f, 0x2fd9d9})};
  return palettes.at(static_cast<std::size_t>(map));
}

}  // namespace fftscope
