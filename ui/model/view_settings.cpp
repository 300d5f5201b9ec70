#include "ui/model/view_settings.hpp"

#include "ui/model/scene.hpp"

namespace fftscope::ui {

Contrast ViewSettings::contrastOf(const Scene& scene, const Tile& tile) const {
  const auto found = contrasts.find(scene.scaleKey(tile));
  Contrast contrast = found != contrasts.end() ? found->second : Contrast();
  // Lines read best on a linear scale, but for the magnitude of a spectrum.
  const Column& column = scene.columns[tile.column];
  contrast.logarithmic =
      contrast.logarithmic.value_or(scene.scale(tile).logarithmic &&
                                    (!column.frame.is_vector() || column.component == Component::magnitude));
  return contrast;
}

Ramp ViewSettings::rampOf(const Scene& scene, const Tile& tile) const {
  Ramp ramp = scene.scale(tile).ramp(contrastOf(scene, tile));
  if (colourMap && tile.row != Row::difference && scene.columns[tile.column].component < Component::phase)
    ramp.map = *colourMap;
  return ramp;
}

const Tile& ViewSettings::activeTile(const Scene& scene) const {
  return scene.tiles[active < scene.tiles.size() ? active : 0];
}

Viewport ViewSettings::viewportOf(const Tile& tile) const {
  return {tile.plane == 2 ? viewport.y : viewport.x, tile.plane > 0 ? depth : viewport.y, viewport.zoom};
}

void ViewSettings::setViewport(const Tile& tile, const Viewport& next) {
  (tile.plane == 2 ? viewport.y : viewport.x) = next.x;
  (tile.plane > 0 ? depth : viewport.y) = next.y;
  viewport.zoom = next.zoom;
}

void ViewSettings::resetContrast() {
  for (auto& [key, contrast] : contrasts) contrast = {.logarithmic = contrast.logarithmic};
}

}  // namespace fftscope::ui
