#pragma once

#include <QFontMetrics>
#include <QRect>

#include "ui/model/scene.hpp"

namespace fftscope::ui {

/// Where one tile and what belongs to it go.
struct Cell {
  /// Pixels to samples, at `density` device pixels to a point.
  [[nodiscard]] Mapping mapping(const Scene& scene, const ViewSettings& viewSettings,
                                double density = 1) const;

  std::size_t tile = 0;
  QRect picture;
  /// Each is empty if the cell has none.
  QRect title;
  QRect rowTitle;
  QRect bar;
  /// Where small pictures have their remark, which would hide too much of them.
  QRect footnote;
  bool hasXAxis = true;
  bool hasYAxis = true;
  /// In a table, one of the two titles names the component and the other the side. This is the latter.
  std::optional<Qt::Orientation> sideTitle;
  /// With all its labels.
  QRect bounds;
};

/// The arrangement that makes the pictures largest.
std::vector<Cell> layOutFigure(const Scene& scene, const ViewSettings& viewSettings, const QRect& area,
                               const QFontMetrics& font);

/// How many lie side by side.
int panelsAcross(const std::vector<Cell>& cells);

}  // namespace fftscope::ui
