#pragma once

#include <QPainter>
#include <QPalette>

#include "ui/figure/figure_layout.hpp"

namespace fftscope::ui {

/// Draws a scene on the screen, into an image or into a PDF. It keeps its last rasters, so that moving
/// the pointer colours nothing again.
class FigurePainter {
 public:
  /// `density` is device pixels to a point, or 0 for one pixel to a sample. The painter's font is that of the
  /// labels.
  void paint(QPainter& painter, const ScenePtr& scene, const ViewSettings& viewSettings,
             const std::vector<Cell>& cells, const QPalette& palette, double density);

 private:
  struct CachedRaster {
    std::array<double, 10> key{};
    Raster raster;
  };

  void paintPicture(QPainter& painter, const ViewSettings& viewSettings, const Cell& cell, const Tile& tile,
                    const QPalette& palette, double density);
  void paintLabels(QPainter& painter, const ViewSettings& viewSettings, const Cell& cell, const Tile& tile,
                   const QPalette& palette, const Mapping& mapping) const;
  /// For A, the tile of B, and the other way round. Any other tile is returned as it is.
  [[nodiscard]] const Tile& counterpart(const Tile& tile) const;

  ScenePtr scene_;
  std::map<const Tile*, CachedRaster> rasters_;
};

}  // namespace fftscope::ui
