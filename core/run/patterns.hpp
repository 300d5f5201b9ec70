#pragma once

#include "core/array/array.hpp"

namespace fftscope {

enum class Pattern { phantom, noise, ones, impulse, zone_plate, half_spectrum, scene };

template <>
struct Names<Pattern> {
  static constexpr std::string_view noun = "pattern";
  static constexpr auto values =
      name_list("phantom", "noise", "ones", "impulse", "zone-plate", "half-spectrum", "scene");
};

/// The phantom is Shepp and Logan's head with raised contrast, in up to three dimensions; further axes
/// repeat it. The impulse is at index n/2. The half spectrum is noise with exact Hermitian symmetry over
/// the last three axes or fewer, and `shape` is that of its real inverse.
Array make_pattern(Pattern pattern, const Shape& shape, ElementType type = float32, std::uint64_t seed = 0);

}  // namespace fftscope
