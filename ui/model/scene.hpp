#pragma once

#include <QSizeF>

#include "core/view/picture.hpp"
#include "ui/model/document.hpp"
#include "ui/model/shown_limit.hpp"

namespace fftscope::ui {

enum class Row { a, b, difference };

/// What is needed to turn a point of a picture of k-space into an edit.
struct KspaceGrid {
  Shape shape;
  Axes transformed;
  /// The other axes, of which the picture shows every position at once.
  Axes combined;
};

struct Tile {
  std::size_t column = 0;
  Row row = Row::a;
  QString title;
  /// For where the title does not fit.
  QString brief;
  /// Why the picture shows nothing, if it does not.
  QString notice;
  /// A few words in the picture's corner.
  QString remark;
  PictureMap map;
  /// Tiles of one stack lie below each other. Empty for a tile that stands alone.
  std::optional<int> stack;
  int level = 0;
  /// Its size beside the others. Empty for one as large as any.
  QSizeF extent;
  /// Which of three planes it is.
  int plane = 0;
  /// Where the other two planes cross it.
  std::optional<Cursor> crossing;
  /// It shows the viewed array in its own domain.
  bool showsStored = false;
  std::optional<KspaceGrid> kspace;
  /// The latest part of the trajectory of a scan that is in progress.
  std::vector<Trajectory::Point> path;
  /// "A", "B" or a later letter for a side of a comparison.
  QString letter;
  /// Where the patient's left, right and so on lie: one letter each for the left, right, top and bottom edge.
  QString orientation;
};

/// One result of a comparison, after any fit, beside the reference.
struct MeasuredPair {
  QString name;
  Fit fit;
  /// Why it cannot be measured; empty if it can.
  QString obstacle;
  /// The column that has the pictures of both.
  std::size_t column = 0;
};

/// Pictures that are ready to be drawn at any zoom and contrast.
struct Scene {
  enum class Layout {
    /// Each tile has its own axes and colour bar.
    gallery,
    /// The tiles are each column's A, B and difference.
    table,
    /// The tiles have no axes, and each row shares a colour bar.
    sheet
  };

  [[nodiscard]] const Panel& panel(const Tile& tile) const;
  [[nodiscard]] const ColourScale& scale(const Tile& tile) const;
  [[nodiscard]] const Array& values(const Tile& tile) const;
  /// What a tile's contrast is remembered under, and what the user knows it by.
  [[nodiscard]] std::string scaleKey(const Tile& tile) const;
  /// The colour scale of every panel that is not blank.
  [[nodiscard]] std::map<std::string, ColourScale> scalesByKey() const;
  [[nodiscard]] bool isInput(const Tile& tile) const { return tile.column == inputColumn; }

  /// The scene shows either a comparison or a viewed array. An empty scene has neither.
  ComparisonPtr comparison;
  std::optional<Viewing> viewing;
  Stage stage = Stage::output;
  int execution = 1;
  std::vector<Column> columns;
  std::vector<Tile> tiles;
  Layout layout = Layout::gallery;
  /// The column that is only there to show an experiment's input, or a wave.
  std::optional<std::size_t> inputColumn;
  /// Assesses the first column's A against its B.
  std::optional<Assessment> assessment;
  /// What their differences are drawn against. Nothing if no limit decides about them as they stand.
  std::optional<ShownLimit> limit;
  /// The position of the largest difference, in the first column's displayed coordinates.
  std::optional<Shape> worst;
  std::optional<Region> region;
  std::vector<MeasuredPair> pairs;
  /// A copy of Content::quantity.
  std::string quantity;
};

using ScenePtr = std::shared_ptr<const Scene>;

/// The same scale for planes whose 1 stands for `unit`.
ColourScale inUnit(ColourScale scale, double unit);

/// Whether every value of a panel is zero.
bool isBlank(const Panel& panel);

/// The choice of components that shows this one alone.
std::map<Component, bool> onlyComponent(Component component);

/// The usual components, with those that the user has shown or hidden.
std::vector<Component> chosenComponents(std::vector<Component> components, const Content& content);

/// The scale of a phase, or of a difference against its limit, has fixed ends.
inline bool isAdjustable(const ColourScale& scale) {
  return scale.map != ColourMap::cyclic && scale.map != ColourMap::limit;
}

}  // namespace fftscope::ui
