#include "ui/model/scene.hpp"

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

}  // namespace

const Panel& Scene::panel(const Tile& tile) const {
  const Column& column = columns[tile.column];
  return tile.row == Row::difference ? column.difference : (tile.row == Row::a ? column.a : column.b);
}

const ColourScale& Scene::scale(const Tile& tile) const {
  return tile.row == Row::difference ? columns[tile.column].errors : columns[tile.column].values;
}

const Array& Scene::values(const Tile& tile) const {
  return tile.row == Row::b ? columns[tile.column].subject.b : columns[tile.column].subject.a;
}

std::map<std::string, ColourScale> Scene::scalesByKey() const {
  std::map<std::string, ColourScale> found;
  for (const Tile& tile : tiles) {
    if (!scale(tile).is_blank) found[scaleKey(tile)] = scale(tile);
  }
  return found;
}

std::string Scene::scaleKey(const Tile& tile) const {
  const Column& column = columns[tile.column];
  std::string kind = column.frame.is_spectrum() ? "k-space" : "image";
  if (isInput(tile)) kind = viewing ? "wave" : "input";
  if (layout == Layout::sheet && tile.level > 0) kind = "error";
  return kind + " " + lower_case(column.title) +
         (tile.row == Row::difference ? ", " + column.difference_title : "");
}

ColourScale inUnit(ColourScale scale, double unit) {
  for (double* value : {&scale.least, &scale.greatest, &scale.knee}) *value *= scale.unit / unit;
  scale.unit = unit;
  return scale;
}

bool isBlank(const Panel& panel) {
  return std::ranges::all_of(panel, [](const Plane& plane) {
    return plane.summary() == 0 &&
           ColourScale::fitted({&plane}, ColourMap::grey, ColourScale::Fit::all).is_blank;
  });
}

std::map<Component, bool> onlyComponent(Component component) {
  using enum Component;
  std::map<Component, bool> chosen{{real, false}, {imaginary, false}, {magnitude, false}, {phase, false}};
  chosen[component] = true;
  return chosen;
}

std::vector<Component> chosenComponents(std::vector<Component> components, const Content& content) {
  const std::vector<Component> usual = components;
  for (const auto& [component, shown] : content.components) {
    std::erase(components, component);
    if (shown) components.push_back(component);
  }
  std::ranges::sort(components);
  return components.empty() ? usual : components;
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
