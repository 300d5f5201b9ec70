#include "ui/widgets/display_bar.hpp"

#include <QtWidgets>

#include "ui/look/controls.hpp"
#include "ui/model/view_actions.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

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

DisplayBar::DisplayBar(Workspace& workspace, Commands& commands) : workspace_(workspace) {
  auto* row = bare<QHBoxLayout>(this, 1);
  const auto add = [&](QToolButton* button) {
    button->setAutoRaise(true);
    button->setMinimumHeight(26);
    row->addWidget(button);
    return button;
  };
  for (const auto& [name, text] : {std::pair("showReal", tr("Re")),
                                   {"showImaginary", tr("Im")},
                                   {"showMagnitude", tr("Mag")},
                                   {"showPhase", tr("Phase")},
                                   {"showComplex", tr("Hue")}})
    components_.push_back(add(commands.bound(toolButton(name, text, {}))));
  row->addSpacing(6);
  add(commands.bound(toolButton("explore", tr("Beside k-space"), {})));
  add(commands.bound(toolButton("log", tr("Log"), {})));
  QToolButton* contrast =
      add(toolButton("Contrast", {}, tr("Colours and contrast. A colour bar can be dragged, too.")));
  contrast->setIcon(iconNamed("circle-half"));
  contrast->setIconSize({14, 14});
  contrast->setMenu(new QMenu(contrast));
  contrast->setPopupMode(QToolButton::InstantPopup);

  connect(contrast->menu(), &QMenu::aboutToShow, this,
          [this, contrast, &commands] { fillContrastMenu(*contrast->menu(), commands); });
  connect(&workspace, &Workspace::sceneChanged, this, [this] {
    const bool isComplex = obstacleToComponent(*workspace_.scene(), Component::phase).isEmpty();
    for (QToolButton* button : components_) button->setVisible(isComplex);
  });
}

void DisplayBar::fillContrastMenu(QMenu& menu, const Commands& commands) {
  menu.clear();
  auto* ranges = new QWidget;
  auto* grid = new QGridLayout(ranges);
  std::set<std::string> keys;
  const ScenePtr& scene = workspace_.scene();
  for (const Tile& tile : scene->tiles) {
    if (isAdjustable(scene->scale(tile)) && keys.insert(scene->scaleKey(tile)).second)
      addRange(*grid, workspace_, scene, tile);
  }
  auto* holder = new QWidgetAction(&menu);
  holder->setDefaultWidget(ranges);
  menu.addAction(holder);
  for (const Commands::Entry& entry : commands.entries()) {
    if (entry.group != tr("Colours")) continue;
    if (entry.isOn) entry.action->setChecked(entry.isOn());
    menu.addAction(entry.action);
  }
}

}  // namespace fftscope::ui
