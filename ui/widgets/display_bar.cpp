#include "ui/widgets/display_bar.hpp"

#include <QtWidgets>

#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

std::vector<const Tile*> tilesWithLogScale(const Scene& scene) {
  const auto isSpectrum = [&](const Tile* tile) { return scene.columns[tile->column].frame.is_spectrum(); };
  std::vector<const Tile*> tiles;
  for (const Tile& tile : scene.tiles) {
    if (scene.scale(tile).map != ColourMap::cyclic && !scene.isInput(tile)) tiles.push_back(&tile);
  }
  if (scene.layout != Scene::Layout::sheet && std::ranges::any_of(tiles, isSpectrum))
    std::erase_if(tiles, std::not_fn(isSpectrum));
  return tiles;
}

/// Two numbers for the ends of one colour bar, and whether it is logarithmic.
void addRange(QGridLayout& grid, Workspace& workspace, const ScenePtr& scene, const Tile& tile) {
  const std::string key = scene->scaleKey(tile);
  const ColourScale scale = scene->scale(tile);
  const Ramp ramp = workspace.viewSettings().rampOf(*scene, tile);
  const int row = grid.rowCount();
  grid.addWidget(plainLabel("", qs(key)), row, 0);
  auto* log = new QCheckBox(QObject::tr("log"));
  log->setChecked(ramp.knee > 0);
  std::array<QLineEdit*, 2> ends{};
  for (const int end : {0, 1}) {
    QLineEdit* field = ends.at(end) = new QLineEdit(qs(format_number(ramp.value(end) * scale.unit, 4)));
    field->setObjectName(QString(end == 0 ? "low%1" : "high%1").arg(row - 1));
    field->setMaximumWidth(10 * field->fontMetrics().horizontalAdvance('8'));
    grid.addWidget(field, row, 1 + end);
  }
  grid.addWidget(log, row, 3);
  const auto apply = [=, &workspace] {
    const auto low = to_number(ends[0]->text().replace(',', '.').toStdString());
    const auto high = to_number(ends[1]->text().replace(',', '.').toStdString());
    if (!low || !high || *low >= *high)
      return Q_EMIT workspace.told(QObject::tr("A range needs two numbers, the smaller one first."));
    // Typed numbers are meant for every slice.
    ColourScale typed = scale;
    std::tie(typed.least, typed.greatest) = std::pair(*low / scale.unit, *high / scale.unit);
    workspace.changeViewSettings(
        [&](ViewSettings& viewSettings) { viewSettings.contrasts[key] = {.logarithmic = log->isChecked()}; });
    workspace.changeContent([&](Content& content) { content.heldScales[key] = typed; });
  };
  for (const QLineEdit* field : ends)
    QObject::connect(field, &QLineEdit::editingFinished, &grid, [field, apply] {
      if (field->isModified()) apply();
    });
  QObject::connect(log, &QCheckBox::clicked, &grid, [key, &workspace](bool on) {
    workspace.changeViewSettings(
        [&](ViewSettings& viewSettings) { viewSettings.contrasts[key].logarithmic = on; });
  });
}

}  // namespace

DisplayBar::DisplayBar(Workspace& workspace)
    : workspace_(workspace), log_(toolButton("log", tr("Log"), tr("A logarithmic scale (L)"), true)) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(14, 0, 0, 0);
  row->setSpacing(2);
  for (const auto& [component, text] : {std::pair(Component::magnitude, tr("Mag")),
                                        {Component::phase, tr("Phase")},
                                        {Component::real, tr("Re")},
                                        {Component::imaginary, tr("Im")}}) {
    const QString name = qs(name_of(component));
    QToolButton* button = components_[component] =
        toolButton("show" + name, text,
                   tr("%1 (%2). With Shift, it joins those that are shown.").arg(name, name.front()), true);
    button->setAutoRaise(true);
    row->addWidget(button);
    connect(button, &QToolButton::clicked, this, [this, which = component] {
      workspace_.toggleComponent(which, QApplication::keyboardModifiers().testFlag(Qt::ShiftModifier));
    });
  }
  map_->setObjectName("colourMap");
  map_->setFocusPolicy(Qt::TabFocus);
  map_->setToolTip(tr("The colour map. Automatic is grey for images and viridis for k-space."));
  map_->addItems({tr("Automatic colours"), tr("Grey"), tr("Viridis"), tr("Magma"), tr("Blue to red")});
  QToolButton* contrast =
      toolButton("Contrast", tr("Contrast ▾"),
                 tr("The ends of each colour bar. A right drag on a picture moves them too."));
  contrast->setMenu(new QMenu(contrast));
  contrast->setPopupMode(QToolButton::InstantPopup);
  row->addSpacing(8);
  row->addWidget(map_);
  for (QToolButton* button : {log_, contrast}) {
    button->setAutoRaise(true);
    row->addWidget(button);
  }

  connect(map_, &QComboBox::activated, this, [this](int index) {
    workspace_.changeViewSettings([index](ViewSettings& viewSettings) {
      viewSettings.colourMap = index > 0 ? std::optional(static_cast<ColourMap>(index - 1)) : std::nullopt;
    });
  });
  connect(log_, &QToolButton::clicked, this, [this] { toggleLogScale(workspace_); });
  connect(contrast->menu(), &QMenu::aboutToShow, this,
          [this, contrast] { fillContrastMenu(*contrast->menu()); });
  connect(&workspace, &Workspace::sceneChanged, this, &DisplayBar::refresh);
  connect(&workspace, &Workspace::viewSettingsChanged, this, &DisplayBar::refresh);
  refresh();
}

void DisplayBar::fillContrastMenu(QMenu& menu) {
  menu.clear();
  auto* ranges = new QWidget;
  auto* grid = new QGridLayout(ranges);
  std::set<std::string> keys;
  const ScenePtr& scene = workspace_.scene();
  for (const Tile& tile : scene->tiles) {
    if (scene->scale(tile).map != ColourMap::cyclic && keys.insert(scene->scaleKey(tile)).second)
      addRange(*grid, workspace_, scene, tile);
  }
  auto* holder = new QWidgetAction(&menu);
  holder->setDefaultWidget(ranges);
  menu.addAction(holder);
  QAction* hold = menu.addAction(tr("Keep these scales for every slice"), this,
                                 [this](bool on) { workspace_.holdScales(on); });
  hold->setCheckable(true);
  hold->setChecked(!workspace_.content().heldScales.empty());
  menu.addAction(tr("Automatic contrast") + "\t0", &workspace_, &Workspace::resetContrast);
}

void DisplayBar::refresh() {
  const Scene& scene = *workspace_.scene();
  const ViewSettings& viewSettings = workspace_.viewSettings();
  for (const auto& [component, button] : components_) {
    setObstacle(*button, obstacleToComponent(scene, component));
    button->setChecked(button->isEnabled() && workspace_.shows(component));
  }
  map_->setCurrentIndex(viewSettings.colourMap ? static_cast<int>(*viewSettings.colourMap) + 1 : 0);
  const std::vector<const Tile*> tiles = tilesWithLogScale(scene);
  log_->setChecked(!tiles.empty() && *viewSettings.contrastOf(scene, *tiles.front()).logarithmic);
  setObstacle(*log_, tiles.empty() ? tr("No picture has a scale that could be logarithmic.") : "");
}

QString obstacleToComponent(const Scene& scene, Component component) {
  if (scene.tiles.empty()) return QObject::tr("Nothing is open.");
  const auto isComplex = [](const Column& column) {
    return column.subject.a.is_complex() || column.subject.b.is_complex();
  };
  if (component == Component::magnitude || std::ranges::any_of(scene.columns, isComplex)) return {};
  const bool wasComplex =
      scene.viewing && (scene.viewing->data.is_complex() || !scene.viewing->spec.fourier_axes().empty()) &&
      std::ranges::any_of(scene.viewing->spec.axes,
                          [](const AxisChoice& axis) { return axis.use >= AxisUse::root_sum_of_squares; });
  if (wasComplex)
    return QObject::tr("A root sum of squares or a maximum has only a magnitude: give that axis a slider.");
  return component == Component::real ? "" : QObject::tr("These values are real.");
}

void toggleLogScale(Workspace& workspace) {
  const Scene& scene = *workspace.scene();
  const std::vector<const Tile*> tiles = tilesWithLogScale(scene);
  if (tiles.empty())
    return Q_EMIT workspace.told(QObject::tr("No picture has a scale that could be logarithmic."));
  workspace.changeViewSettings([&](ViewSettings& viewSettings) {
    const bool next = !*viewSettings.contrastOf(scene, *tiles.front()).logarithmic;
    for (const Tile* tile : tiles) viewSettings.contrasts[scene.scaleKey(*tile)].logarithmic = next;
  });
}

}  // namespace fftscope::ui
