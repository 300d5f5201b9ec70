#pragma once

#include <algorithm>

#include "core/view/render/plane.hpp"

namespace fftscope {

/// Which part of the data every panel shows.
struct Viewport {
  /// The middle of the view, as fractions of the data's width and height.
  double x = 0.5;
  double y = 0.5;
  /// 1 fits the data in the panel.
  double zoom = 1;

  bool operator==(const Viewport&) const = default;
};

/// Pixels to samples along one direction. Sample i covers [i, i + 1).
struct AxisMapping {
  [[nodiscard]] double sample(double pixel) const { return start + pixel / scale; }
  [[nodiscard]] double pixel(double sample) const { return (sample - start) * scale; }

  double start = 0;
  /// Pixels to a sample.
  double scale = 1;
  Index samples = 1;
  double pixels = 1;
};

/// Whether a picture is so long and thin that it is stretched over its panel. One whose samples have a known
/// shape keeps that for longer, so that a thin stack is seen as thin.
constexpr bool fills_panel(Index rows, Index columns, double aspect) {
  const double ratio = aspect * rows / columns;
  return aspect == 1 ? is_stretched(rows, columns) : ratio > 20 || ratio < 0.05;
}

/// A viewport on data of one size in a panel of one size. It never leaves the data.
struct Mapping {
  Mapping() = default;
  /// `sample_aspect` is a sample's height over its width.
  Mapping(const Viewport& view, Index rows, Index columns, double width, double height,
          double sample_aspect = 1)
      : aspect(sample_aspect) {
    double across = width / columns;
    double down = height / rows / aspect;
    if (!fills_panel(rows, columns, aspect)) across = down = std::min(across, down);
    // Zooming a stretched picture first magnifies its finer direction.
    const double finer = std::min(across, down) * view.zoom;
    x = placed(view.x, std::max(across, finer), columns, width);
    y = placed(view.y, aspect * (rows == 1 ? down : std::max(down, finer)), rows, height);
    zoom = view.zoom;
  }

  [[nodiscard]] double finest_scale() const { return y.samples == 1 ? x.scale : std::min(x.scale, y.scale); }

  /// The viewport that has `factor` times the zoom, and the same sample under the given pixel.
  [[nodiscard]] Viewport zoomed(double factor, double pixel_x, double pixel_y) const {
    constexpr double largest_scale = 160;
    const double next = std::clamp(zoom * factor, 1.0, std::max(1.0, zoom * largest_scale / finest_scale()));
    const Mapping after({0.5, 0.5, next}, y.samples, x.samples, x.pixels, y.pixels, aspect);
    return {(x.sample(pixel_x) + (x.pixels / 2 - pixel_x) / after.x.scale) / x.samples,
            (y.sample(pixel_y) + (y.pixels / 2 - pixel_y) / after.y.scale) / y.samples, next};
  }

  [[nodiscard]] Viewport panned(double right, double down) const {
    return {x.sample(x.pixels / 2 - right) / x.samples, y.sample(y.pixels / 2 - down) / y.samples, zoom};
  }

  /// The viewport that has one sample in its middle, `scale` pixels wide.
  [[nodiscard]] Viewport centred_on(Index row, Index column, double scale) const {
    return {(column + 0.5) / x.samples, (row + 0.5) / y.samples,
            std::max(1.0, zoom * scale / finest_scale())};
  }

  AxisMapping x;
  AxisMapping y;
  double zoom = 1;
  double aspect = 1;

 private:
  static AxisMapping placed(double middle, double scale, Index samples, double pixels) {
    const double spare = samples - pixels / scale;
    return {spare > 0 ? std::clamp(middle * samples - pixels / scale / 2, 0.0, spare) : spare / 2, scale,
            samples, pixels};
  }
};

}  // namespace fftscope
