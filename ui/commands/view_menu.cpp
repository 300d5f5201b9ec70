#include "ui/commands/menus.hpp"

#include <QGuiApplication>
#include <QSettings>

#include "ui/commands/keys.hpp"
#include "ui/figure/figure_view.hpp"
#include "ui/look/theme.hpp"
#include "ui/model/view_actions.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

template <class Enum>
void advance(Enum& value) {
  value = static_cast<Enum>((static_cast<std::size_t>(value) + 1) % Names<Enum>::values.size());
}

void addModes(QMenu& menu, const WindowParts& parts) {
  Workspace& workspace = parts.workspace;
  const Obstacle hasValues = unless([&] { return !workspace.state().viewing.data.empty(); },
                                    QObject::tr("There are no values to show: open a file."));
  const auto compare = [&] {
    hasComparison(workspace.state()) ? workspace.switchMode(WindowMode::compare)
                                     : parts.opener.chooseResults();
  };
  parts.commands.add(menu, {"viewMode",
                            QObject::tr("Look at the data by itself"),
                            {Qt::CTRL | Qt::Key_1},
                            [&] { workspace.switchMode(WindowMode::view); },
                            hasValues});
  parts.commands.add(menu, {"compareMode",
                            QObject::tr("Compare it with other results"),
                            {Qt::CTRL | Qt::Key_2},
                            compare,
                            hasValues});
  parts.commands.add(menu, {"experimentMode",
                            QObject::tr("Run it on the CPU and the GPU"),
                            {Qt::CTRL | Qt::Key_3},
                            [&] { workspace.switchMode(WindowMode::experiment); },
                            hasValues});
  const Obstacle hasResults = unless(
      [&] {
        return workspace.state().mode == WindowMode::compare &&
               resultsOf(workspace.state().request).size() > 1;
      },
      QObject::tr("This needs two results from files."));
  for (const auto& [name, text, arrangement] :
       {std::tuple("showVerdict", QObject::tr("Judge them: is it rounding, or a bug?"), Arrangement::compare),
        {"showMeasures", QObject::tr("Measure them: NRMSE, SSIM and PSNR"), Arrangement::measure}}) {
    const auto arrange = [&workspace, wanted = arrangement] {
      workspace.changeContent([&](Content& content) {
        content.arrangement = wanted;
        content.components.clear();
      });
    };
    parts.commands.add(
        menu,
        {name, text, {}, arrange, hasResults, [&workspace, measures = arrangement == Arrangement::measure] {
           return workspace.measures() == measures;
         }});
  }
}

void addComponents(QMenu& menu, Commands& commands, Workspace& workspace) {
  for (const auto& [text, key, component] :
       {std::tuple(QObject::tr("Real part"), Qt::Key_R, Component::real),
        {QObject::tr("Imaginary part"), Qt::Key_I, Component::imaginary},
        {QObject::tr("Magnitude"), Qt::Key_M, Component::magnitude},
        {QObject::tr("Phase"), Qt::Key_P, Component::phase},
        {QObject::tr("One picture, with phase as hue"), Qt::Key_H, Component::complex}}) {
    const Component which = component;
    commands.add(menu, {"show" + qs(name_of(which)),
                        text,
                        {key},
                        [&workspace, which] {
                          workspace.toggleComponent(
                              which, QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier));
                        },
                        [&workspace, which] { return obstacleToComponent(*workspace.scene(), which); },
                        [&workspace, which] { return workspace.shows(which); }});
  }
}

void addColours(QMenu& menu, Commands& commands, Workspace& workspace) {
  const auto holds = [&] { return !workspace.content().heldScales.empty(); };
  commands.add(menu,
               {{}, QObject::tr("Automatic contrast"), {Qt::Key_0}, [&] { workspace.resetContrast(); }});
  commands.add(menu, {{},
                      QObject::tr("The same scales for every slice"),
                      {},
                      [&, holds] { workspace.holdScales(!holds()); },
                      {},
                      holds});
  menu.addSeparator();
  for (const auto& [text, map] : {std::pair(QObject::tr("Automatic colours"), std::optional<ColourMap>()),
                                  {QObject::tr("Grey"), ColourMap::grey},
                                  {QObject::tr("Viridis"), ColourMap::viridis},
                                  {QObject::tr("Magma"), ColourMap::magma},
                                  {QObject::tr("Blue to red"), ColourMap::diverging}})
    commands.add(menu, {{},
                        text,
                        {},
                        [&workspace, wanted = map] {
                          workspace.changeViewSettings(
                              [&](ViewSettings& viewSettings) { viewSettings.colourMap = wanted; });
                        },
                        {},
                        [&workspace, wanted = map] { return workspace.viewSettings().colourMap == wanted; }});
}

void addMoves(QMenu& menu, Commands& commands, Workspace& workspace, FigureView& figure) {
  const auto change = [&workspace](void (*edit)(ViewSettings&, std::size_t tiles)) {
    return [&workspace, edit] {
      workspace.changeViewSettings(
          [&](ViewSettings& viewSettings) { edit(viewSettings, workspace.scene()->tiles.size()); });
    };
  };
  const Obstacle hasPanels = needsPicture(workspace);
  commands.add(menu,
               {{}, QObject::tr("Zoom in"), {Qt::Key_Plus, Qt::Key_Equal}, [&] { figure.zoomBy(1.5); }});
  commands.add(menu, {{}, QObject::tr("Zoom out"), {Qt::Key_Minus}, [&] { figure.zoomBy(1 / 1.5); }});
  commands.add(menu,
               {{}, QObject::tr("Fit"), {Qt::Key_F}, change([](ViewSettings& view, std::size_t /*tiles*/) {
                  view.viewport = {};
                })});
  commands.add(menu, {{}, QObject::tr("One pixel per sample"), {Qt::Key_1}, [&] {
                        figure.zoomToSamples(1 / figure.devicePixelRatioF());
                      }});
  commands.add(menu, {{},
                      QObject::tr("Enlarge the active panel"),
                      {Qt::Key_Z},
                      change([](ViewSettings& view, std::size_t tiles) {
                        view.enlarged = view.enlarged ? std::nullopt : std::optional(view.active % tiles);
                      }),
                      hasPanels});
  commands.add(menu, {{},
                      QObject::tr("Next panel"),
                      {Qt::Key_X},
                      change([](ViewSettings& view, std::size_t tiles) {
                        view.active = (view.active + 1) % tiles;
                        if (view.enlarged) view.enlarged = view.active;
                      }),
                      hasPanels});
  const std::array directions{std::tuple(QObject::tr("left"), Qt::Key_Left, QPoint(-1, 0)),
                              std::tuple(QObject::tr("right"), Qt::Key_Right, QPoint(1, 0)),
                              std::tuple(QObject::tr("up"), Qt::Key_Up, QPoint(0, -1)),
                              std::tuple(QObject::tr("down"), Qt::Key_Down, QPoint(0, 1))};
  menu.addSeparator();
  for (const auto& [word, key, step] : directions)
    commands.add(menu, {{}, QObject::tr("Pan %1").arg(word), {Qt::SHIFT | key}, [&figure, by = step] {
                          figure.panBy(by);
                        }});
  menu.addSeparator();
  for (const auto& [word, key, step] : directions)
    commands.add(menu, {{}, QObject::tr("Cursor %1").arg(word), {Qt::CTRL | key}, [&figure, by = step] {
                          figure.moveCursorBy(by);
                        }});
}

void addSearches(QMenu& menu, Commands& commands, Workspace& workspace, Finder& finder) {
  const Document& document = workspace.document();
  const Obstacle views = unless([&] { return workspace.views(); },
                                QObject::tr("This searches one array: click its thumbnail first."));
  commands.add(menu,
               {"goToWorst",
                QObject::tr("Go to the worst element, or the maximum"),
                {Qt::Key_G},
                [&] { workspace.views() ? finder.goTo(Finder::Target::maximum) : workspace.goToWorst(); },
                unless(
                    [&] {
                      return workspace.views() || (workspace.judges() && document.judged() &&
                                                   document.judged()->verdict() != Verdict::identical);
                    },
                    QObject::tr("There is no worst element, since no verdict has found a difference."))});
  commands.add(menu, {{},
                      QObject::tr("Go to the next outlier"),
                      {Qt::Key_O},
                      [&] { finder.goTo(Finder::Target::outlier); },
                      views});
  commands.add(menu, {{},
                      QObject::tr("Go to the next NaN or Inf"),
                      {Qt::Key_N},
                      [&] { finder.goTo(Finder::Target::nonFinite); },
                      views});
  const Obstacle hasStages = unless(
      [&] {
        return workspace.judges() && workspace.scene()->comparison &&
               stagesOf(*workspace.scene()->comparison).size() > 1;
      },
      QObject::tr("Only an experiment has stages."));
  commands.add(menu, {{},
                      QObject::tr("Previous stage"),
                      {Qt::Key_BracketLeft},
                      [&] { workspace.stepStage(-1); },
                      hasStages});
  commands.add(
      menu,
      {{}, QObject::tr("Next stage"), {Qt::Key_BracketRight}, [&] { workspace.stepStage(1); }, hasStages});
}

void addArrangements(QMenu& menu, Commands& commands, Workspace& workspace) {
  const Document& document = workspace.document();
  const auto obstacleToKspace = [&]() -> QString {
    if (!workspace.judges()) return obstacleToTransforming(workspace.view());
    const ComparisonPtr& comparison = workspace.scene()->comparison;
    return comparison && comparison->computed() != nullptr
               ? ""
               : QObject::tr(
                     "Without their input, these results have no k-space to show: click the thumbnail of "
                     "one.");
  };
  const Obstacle hasPairs = unless(
      [&] {
        return std::ranges::any_of(workspace.scene()->columns,
                                   [](const Column& column) { return column.subject.has_difference(); });
      },
      QObject::tr("This needs two results of one shape on the screen."));
  commands.add(menu, {"explore",
                      QObject::tr("k-space beside its image"),
                      {Qt::Key_K},
                      [&] { toggleKspace(workspace); },
                      obstacleToKspace,
                      [&] { return showsKspace(workspace); }});
  commands.add(menu,
               {{},
                QObject::tr("Three planes"),
                {Qt::Key_V},
                [&] { workspace.changeView([](ViewSpec& spec) { spec.three_planes = !spec.three_planes; }); },
                [&] { return workspace.obstacleToThreePlanes(); },
                [&] { return workspace.view().three_planes; }});
  commands.add(menu, {{},
                      QObject::tr("Combine colours or coils"),
                      {Qt::Key_C},
                      [&] { toggleCombining(workspace); },
                      unless([&] { return canCombine(workspace); },
                             QObject::tr("No axis is known to count coils or colours. View the array, "
                                         "and click an axis's name to say that it does."))});
  commands.add(menu, {"log",
                      QObject::tr("Logarithmic scale"),
                      {Qt::Key_L},
                      [&] { toggleLogScale(workspace); },
                      unless([&] { return hasLogScale(workspace).has_value(); },
                             QObject::tr("No picture has a scale that could be logarithmic.")),
                      [&] { return hasLogScale(workspace) == true; }});
  menu.addSeparator();
  commands.add(menu,
               {{},
                QObject::tr("Wipe between A and B"),
                {Qt::Key_W},
                [&] { workspace.changeViewSettings([](ViewSettings& view) { view.wiping = !view.wiping; }); },
                hasPairs,
                [&] { return workspace.viewSettings().wiping; }});
  commands.add(menu, {{},
                      QObject::tr("Next kind of difference"),
                      {Qt::Key_D},
                      [&] {
                        workspace.changeContent([&](Content& content) {
                          workspace.measures() ? advance(content.errorPicture)
                                               : advance(content.options.difference);
                        });
                      },
                      hasPairs});
  commands.add(menu, {"undoIt",
                      QObject::tr("Show them with the cause undone"),
                      {Qt::Key_U},
                      [&] { workspace.toggleUndone(); },
                      unless(
                          [&] {
                            return workspace.judges() && document.judged() && document.judged()->undone &&
                                   !document.stale();
                          },
                          QObject::tr("No cause has been found that could be undone.")),
                      [&] { return workspace.content().undone; }});
}

void addLayout(QMenu& menu, Commands& commands, Docks& docks) {
  for (const auto& [name, text, area] :
       {std::tuple("leftPanel", QObject::tr("Left panel"), Qt::LeftDockWidgetArea),
        {"inspectorPanel", QObject::tr("Inspector"), Qt::RightDockWidgetArea}})
    commands.add(menu, {name,
                        text,
                        {},
                        [&docks, side = area] { docks.setShown(side, !docks.isShown(side)); },
                        {},
                        [&docks, side = area] { return docks.isShown(side); }});
  commands.add(menu, {{}, QObject::tr("Reset the layout"), {}, [&] { docks.reset(); }});
  const auto toggleTheme = [] {
    applyTheme(currentTheme() == Theme::dark ? Theme::light : Theme::dark);
    QSettings().setValue("lightTheme", currentTheme() == Theme::light);
  };
  commands.add(menu, {{}, QObject::tr("Light theme"), {Qt::Key_T}, toggleTheme, {}, [] {
                        return currentTheme() == Theme::light;
                      }});
}

}  // namespace

void fillViewMenu(QMenu& menu, const WindowParts& parts) {
  Commands& commands = parts.commands;
  Workspace& workspace = parts.workspace;
  addModes(menu, parts);
  menu.addSeparator();
  addComponents(addMenuTo(menu, QObject::tr("Components")), commands, workspace);
  addColours(addMenuTo(menu, QObject::tr("Colours")), commands, workspace);
  addMoves(addMenuTo(menu, QObject::tr("Zoom and pan")), commands, workspace, parts.centre.figure());
  addSearches(addMenuTo(menu, QObject::tr("Go to")), commands, workspace, parts.finder);
  menu.addSeparator();
  addArrangements(menu, commands, workspace);
  menu.addSeparator();
  addLayout(menu, commands, parts.docks);
  watchKeys(parts.window, workspace);
}

}  // namespace fftscope::ui
