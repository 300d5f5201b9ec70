#pragma once

#include <optional>

#include "core/view/render/colour_map.hpp"
#include "core/view/render/plane.hpp"

namespace fftscope {

/// What the user has changed about a colour scale.
struct Contrast {
  /// The ends of the scale, as positions on the automatic one.
  double low = 0;
  double high = 1;
  /// Empty for the scale's own choice.
  std::optional<bool> logarithmic;

  bool operator==(const Contrast&) const = default;
};

/// Maps a plane's values to positions from 0 to 1, and those to colours.
struct Ramp {
  [[nodiscard]] double warped(double value) const {
    return knee > 0 ? std::copysign(std::log2(1 + std::abs(value) / knee), value) : value;
  }
  [[nodiscard]] double position(double value) const { return (warped(value) - low) / (high - low); }
  [[nodiscard]] double value(double position) const;

  ColourMap map = ColourMap::grey;
  /// Above this size the scale is logarithmic, with either sign; 0 for a linear scale.
  double knee = 0;
  /// The ends of the scale, as `warped` gives them.
  double low = 0;
  double high = 1;
};

/// The automatic range of the planes that share one colour bar.
struct ColourScale {
  enum class Fit {
    /// Lets a few outliers saturate, so that the rest can be seen.
    bulk,
    /// Shows the largest value.
    all
  };
  /// A diverging map is centred on zero.
  static ColourScale fitted(const std::vector<const Plane*>& planes, ColourMap map, Fit fit);

  [[nodiscard]] Ramp ramp(const Contrast& contrast = {}) const;

  ColourMap map = ColourMap::grey;
  double least = 0;
  double greatest = 1;
  double knee = 0;
  bool logarithmic = false;
  /// What a plane's 1 stands for. Planes are scaled down so that float holds any double's range.
  double unit = 1;
  /// Every value is exactly zero.
  bool is_blank = false;
};

/// A few thousand finite values from all over a plane.
std::vector<float> sample_of(const Plane& plane);

}  // namespace fftscope
