#pragma once

#include "core/render/profiles.hpp"
#include "ui/model/scene.hpp"

namespace fftscope::ui {

/// What a left drag on k-space does.
enum class Tool { pan, erase, spike };

struct Cursor {
  Index row = 0;
  Index column = 0;
  /// How far across its panel the pointer is, from 0 to 1.
  double across = 0.5;
};

/// How a scene is drawn. Changing it computes nothing again.
struct Look {
  [[nodiscard]] Contrast contrastOf(const Scene& scene, const Tile& tile) const {
    const auto found = contrasts.find(scene.scaleKey(tile));
    Contrast contrast = found != contrasts.end() ? found->second : Contrast();
    // Lines read best on a linear scale, but for the magnitude of a spectrum.
    const Column& column = scene.columns[tile.column];
    const bool usual = scene.scale(tile).logarithmic &&
                       (!column.frame.is_vector() || column.component == Component::magnitude);
    contrast.logarithmic = usual != otherScale;
    return contrast;
  }
  [[nodiscard]] Ramp rampOf(const Scene& scene, const Tile& tile) const {
    return scene.scale(tile).ramp(contrastOf(scene, tile));
  }
  /// The tile that the plots describe. The scene must have one.
  [[nodiscard]] const Tile& activeTile(const Scene& scene) const {
    return scene.tiles[active < scene.tiles.size() ? active : 0];
  }

  Viewport viewport;
  std::map<std::string, Contrast> contrasts;
  /// Linear where the automatic scale is logarithmic, and the other way round.
  bool otherScale = false;
  /// The tile that was last under the pointer.
  std::size_t active = 0;
  std::optional<std::size_t> enlarged;
  bool flipped = false;
  bool wiping = false;
  std::optional<Cursor> cursor;
  std::optional<Rectangle> selection;
  Tool tool = Tool::pan;
};

}  // namespace fftscope::ui
