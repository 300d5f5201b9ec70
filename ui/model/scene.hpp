#pragma once

#include <QString>

#include "core/analysis/subjects.hpp"
#include "ui/model/document.hpp"

namespace fftscope::ui {

/// What the user has chosen to see. Changing it makes a new scene.
struct Content {
  Arrangement arrangement = Arrangement::compare;
  /// Empty for the first that goes wrong, or else the output.
  std::optional<Stage> stage;
  /// Empty for the first that lapsed.
  std::optional<int> execution;
  bool permuted = false;
  bool undone = false;
  SceneOptions options;
  /// Components that were shown or hidden by hand.
  std::map<Component, bool> components;
  /// The scene is to find the worst element and turn to its slice.
  bool seeksWorst = false;
};

enum class Row { a, b, difference };

struct Tile {
  std::size_t column = 0;
  Row row = Row::a;
  QString title;
  /// For where the title does not fit.
  QString brief;
  /// Why the picture shows nothing, if it does not.
  QString notice;
};

/// The pictures of one study, ready to be drawn at any zoom and contrast.
struct Scene {
  [[nodiscard]] const Panel& panel(const Tile& tile) const;
  [[nodiscard]] const ColourScale& scale(const Tile& tile) const;
  [[nodiscard]] const Array& values(const Tile& tile) const;
  /// What a tile's contrast is remembered under.
  [[nodiscard]] std::string scaleKey(const Tile& tile) const;

  StudyPtr study;
  Stage stage = Stage::output;
  int execution = 1;
  std::vector<Column> columns;
  std::vector<Tile> tiles;
  /// The tiles are each column's A, B and difference, and are set out as a table.
  bool isTable = false;
  /// The column that is only there to show the input.
  std::optional<std::size_t> inputColumn;
  /// Of the first column's A against its B.
  std::optional<Assessment> assessment;
  /// As the first column's frame counts.
  std::optional<Shape> worst;
  std::optional<Region> region;
};

using ScenePtr = std::shared_ptr<const Scene>;

Scene buildScene(const StudyPtr& study, const Content& content, const std::stop_token& stop);

/// The stages that any run of the study has.
std::vector<Stage> stagesOf(const Study& study);

}  // namespace fftscope::ui
