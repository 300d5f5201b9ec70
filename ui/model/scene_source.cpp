#include "ui/model/scene_source.hpp"

namespace fftscope::ui {
namespace {

QString noticeFor(const Scene& scene, const Tile& tile) {
  const Plane& plane = scene.panel(tile).front();
  if (std::isnan(plane.summary())) {
    if (!sample_of(plane).empty()) return {};
    return scene.execution > 1 ? QObject::tr("Never written") : QObject::tr("NaN or Inf");
  }
  if (!isBlank(scene.panel(tile))) return {};
  return tile.row == Row::difference ? QObject::tr("No difference") : QObject::tr("All zero");
}

/// Empty unless a dump of a series is shown.
std::string quantityOf(const DocumentState& state) {
  const bool isDump = state.series && state.series->kind == Comparison::Kind::folders;
  return isDump ? state.series->timeline.steps[state.step].quantity : "";
}

}  // namespace

SceneSource SceneSource::of(const DocumentState& state, const ComparisonPtr& comparison) {
  SceneSource source{state.display->content};
  if (showsVerdict(state)) {
    source.comparison = comparison;
    source.content.quantity = quantityOf(state);
  } else {
    source.viewing = state.viewing;
    if (showsMeasures(state)) source.results = resultsOf(state.request);
  }
  return source;
}

Scene SceneSource::build(const std::stop_token& stop) const {
  Scene scene = comparison ? comparisonScene(comparison, content, stop)
                           : (results.empty() ? viewScene(*this, stop) : measureScene(*this, stop));
  for (Tile& tile : scene.tiles) {
    tile.notice = noticeFor(scene, tile);
    Column& column = scene.columns[tile.column];
    ColourScale& scale = tile.row == Row::difference ? column.errors : column.values;
    if (const auto held = content.heldScales.find(scene.scaleKey(tile)); held != content.heldScales.end())
      scale = inUnit(held->second, scale.unit);
  }
  return scene;
}

}  // namespace fftscope::ui
