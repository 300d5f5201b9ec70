#pragma once

#include <QString>
#include <map>
#include <set>

#include "core/view/render/profiles.hpp"
#include "core/view/render/viewport.hpp"

namespace fftscope::ui {

struct Scene;
struct Tile;

/// What a left drag on k-space does.
enum class Tool { pan, erase, spike };

struct Cursor {
  Index row = 0;
  Index column = 0;
  /// How far across its panel the pointer is, from 0 to 1.
  double across = 0.5;
};

/// A sample of the viewed array that a search has led to.
struct Finding {
  Index flat = 0;
  /// The position as displayed, with zero frequency in the middle.
  Shape position;
  QString sentence;
  bool canBeErased = false;
};

/// What a figure has beside its pictures.
struct Decorations {
  bool titles = true;
  bool axes = true;
  bool colourBars = true;
  bool scaleBar = true;
  std::set<std::size_t> hiddenTiles;
  /// The user's own words for a tile's title.
  std::map<std::size_t, QString> ownTitles;
  /// How many panels go in a row; 0 for as many as makes them largest.
  int across = 0;
};

/// How a scene is drawn. Changing it computes nothing again.
struct ViewSettings {
  [[nodiscard]] Contrast contrastOf(const Scene& scene, const Tile& tile) const;
  [[nodiscard]] Ramp rampOf(const Scene& scene, const Tile& tile) const;
  /// The tile that the plots describe. The scene must have one.
  [[nodiscard]] const Tile& activeTile(const Scene& scene) const;
  /// Three planes share a point in three dimensions, of which each shows two.
  [[nodiscard]] Viewport viewportOf(const Tile& tile) const;
  void setViewport(const Tile& tile, const Viewport& next);
  /// Keeps which scales are logarithmic.
  void resetContrast();

  Viewport viewport;
  /// The viewport's middle along the third axis of three planes.
  double depth = 0.5;
  std::map<std::string, Contrast> contrasts;
  /// For values other than phases and colours. Empty for each picture's own.
  std::optional<ColourMap> colourMap;
  Decorations decorations;
  /// The tile that was last under the pointer.
  std::size_t active = 0;
  std::optional<std::size_t> enlarged;
  bool flipped = false;
  bool wiping = false;
  /// In the active tile.
  std::optional<Cursor> cursor;
  std::optional<Rectangle> selection;
  std::optional<Finding> finding;
  Tool tool = Tool::pan;
  /// New edits change every coil and slice, and not only those on the screen.
  bool editsEverywhere = false;
};

}  // namespace fftscope::ui
