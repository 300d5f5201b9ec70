#include "ui/model/scene.hpp"

namespace fftscope::ui {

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

}  // namespace fftscope::ui
