#pragma once

#include <array>
#include <cstdint>

#include "core/array/words.hpp"

namespace fftscope {

/// 0xAARRGGBB.
using Rgb = std::uint32_t;
using Palette = std::array<Rgb, 256>;

inline constexpr Rgb opaque = 0xff000000;
/// For NaN and Inf. No palette has it.
inline constexpr Rgb non_finite_colour = 0xff00ffff;

enum class ColourMap {
  grey,
  viridis,
  magma,
  diverging,
  cyclic,
  /// For differences in units of their limit: greys up to it, and oranges beyond.
  limit,
  /// For a magnitude, which gives the brightness, and a phase, which gives the hue.
  hue
};

/// Where the limit lies on its colour map, from 0 to 1.
inline constexpr double limit_position = 0.5;

template <>
struct Names<ColourMap> {
  static constexpr std::string_view noun = "colour map";
  static constexpr auto values =
      name_list("grey", "viridis", "magma", "blue to red", "cyclic", "limit", "hue");
};

const Palette& palette_of(ColourMap map);

}  // namespace fftscope
