#include "ui/view_commands.hpp"

#include <QtWidgets>

#include "ui/keys.hpp"
#include "ui/text.hpp"
#include "ui/widgets/axis_row.hpp"
#include "ui/widgets/display_bar.hpp"

namespace fftscope::ui {
namespace {

class Commands {
 public:
  /// Says why a command cannot act; empty if it can.
  using Obstacle = std::function<QString()>;

  Commands(QMenu& menu, QWidget& window, Workspace& workspace)
      : menu_(menu), window_(window), workspace_(workspace) {
    menu.setToolTipsVisible(true);
  }

  void add(const char* text, const QList<QKeySequence>& keys, const std::function<void()>& command,
           const Obstacle& obstacle = {}) {
    QAction* action = menu_.addAction(QObject::tr(text), &window_, [=, &workspace = workspace_] {
      const QString reason = obstacle ? obstacle() : "";
      if (reason.isEmpty()) return command();
      Q_EMIT workspace.told(reason);
    });
    action->setShortcuts(keys);
    if (!obstacle) return;
    // It is disabled only while the menu shows, since the key of a disabled action could not say why.
    QObject::connect(&menu_, &QMenu::aboutToShow, action, [=] {
      action->setToolTip(obstacle());
      action->setEnabled(obstacle().isEmpty());
    });
    QObject::connect(
        &menu_, &QMenu::aboutToHide, action, [=] { action->setEnabled(true); }, Qt::QueuedConnection);
  }

  static Obstacle unless(const std::function<bool()>& can, const char* reason) {
    return [=] { return can() ? "" : QObject::tr(reason); };
  }

 private:
  QMenu& menu_;
  QWidget& window_;
  Workspace& workspace_;
};

/// The axis of coils or colours, and the use that combines it.
std::optional<std::pair<int, AxisUse>> combinableAxis(const Viewing& viewing) {
  for (int axis = 0; axis < std::ssize(viewing.spec.axes); ++axis) {
    const AxisRole role = viewing.spec.axes[axis].role;
    const Index length = viewing.data.shape()[axis];
    if (role == AxisRole::coil && length > 1) return std::pair(axis, AxisUse::root_sum_of_squares);
    if (role == AxisRole::colour && length >= 3) return std::pair(axis, AxisUse::colour);
  }
  return std::nullopt;
}

void toggleCombining(Workspace& workspace) {
  if (workspace.judges())
    return workspace.changeContent(
        [](Content& content) { content.options.combine = !content.options.combine; });
  const Shape shape = workspace.state().viewing.data.shape();
  workspace.changeView([&, found = *combinableAxis(workspace.state().viewing)](ViewSpec& spec) {
    spec.assign(found.first, spec.axes[found.first].use == found.second ? AxisUse::slider : found.second,
                shape);
  });
}

void toggleKspace(Workspace& workspace) {
  if (workspace.judges()) {
    return workspace.changeContent([](Content& content) {
      content.arrangement =
          content.arrangement == Arrangement::explore ? Arrangement::compare : Arrangement::explore;
    });
  }
  const bool turnsOn = workspace.view().fourier_axes().empty();
  workspace.changeView([turnsOn](ViewSpec& spec) {
    for (AxisChoice& axis : spec.axes) axis.fourier = turnsOn && axis.use <= AxisUse::vertical;
  });
}

template <class Enum>
void advance(Enum& value) {
  value = static_cast<Enum>((static_cast<std::size_t>(value) + 1) % Names<Enum>::values.size());
}

void addSearches(Commands& commands, Workspace& workspace, Finder& finder) {
  const Document& document = workspace.document();
  const auto inView =
      Commands::unless([&] { return workspace.views(); }, "This searches the data in View: go there first.");
  commands.add(
      "Go to the worst element, or the maximum", {Qt::Key_G},
      [&] { workspace.views() ? finder.goTo(Finder::Target::maximum) : workspace.goToWorst(); },
      Commands::unless(
          [&] {
            return workspace.views() || (workspace.judges() && document.judged() &&
                                         document.judged()->verdict() != Verdict::identical);
          },
          "There is no worst element, since no verdict has found a difference."));
  commands.add(
      "Go to the next outlier", {Qt::Key_O}, [&] { finder.goTo(Finder::Target::outlier); }, inView);
  commands.add(
      "Go to the next NaN or Inf", {Qt::Key_N}, [&] { finder.goTo(Finder::Target::nonFinite); }, inView);
  commands.add(
      "Undo the cause", {Qt::Key_U}, [&] { workspace.toggleUndone(); },
      Commands::unless(
          [&] {
            return workspace.judges() && document.judged() && document.judged()->undone && !document.stale();
          },
          "No cause has been found that could be undone."));
}

void addArrangements(Commands& commands, Workspace& workspace) {
  const auto hasPairs = Commands::unless(
      [&] {
        return std::ranges::any_of(workspace.scene()->columns,
                                   [](const Column& column) { return column.subject.has_difference(); });
      },
      "This needs two results of one shape on the screen.");
  commands.add(
      "Wipe between A and B", {Qt::Key_W},
      [&] {
        workspace.changeViewSettings(
            [](ViewSettings& viewSettings) { viewSettings.wiping = !viewSettings.wiping; });
      },
      hasPairs);
  commands.add(
      "Next kind of difference", {Qt::Key_D},
      [&] {
        workspace.changeContent([&](Content& content) {
          workspace.measures() ? advance(content.errorPicture) : advance(content.options.difference);
        });
      },
      hasPairs);
  commands.add(
      "k-space beside its image", {Qt::Key_K}, [&] { toggleKspace(workspace); },
      [&]() -> QString {
        if (!workspace.judges()) return obstacleToTransforming(workspace.view());
        const ComparisonPtr& comparison = workspace.scene()->comparison;
        return comparison && comparison->computed() != nullptr
                   ? ""
                   : QObject::tr("Without their input, these results have no k-space to show: go to View.");
      });
  commands.add(
      "Combine colours or coils", {Qt::Key_C}, [&] { toggleCombining(workspace); },
      Commands::unless(
          [&] {
            const Scene& scene = *workspace.scene();
            if (!workspace.judges()) return combinableAxis(workspace.state().viewing).has_value();
            return !scene.columns.empty() && combinable_axis(scene.columns.back().subject.a) >= 0;
          },
          "No axis is known to count coils or colours. In View, click an axis's name to say that it does."));
  commands.add(
      "Three planes", {Qt::Key_V},
      [&] { workspace.changeView([](ViewSpec& spec) { spec.three_planes = !spec.three_planes; }); },
      [&] { return workspace.obstacleToThreePlanes(); });
}

}  // namespace

void addViewCommands(QMenu& menu, QWidget& window, Workspace& workspace, FigureView& figure, Finder& finder) {
  Commands commands(menu, window, workspace);
  commands.add("Zoom in", {Qt::Key_Plus, Qt::Key_Equal}, [&] { figure.zoomBy(1.5); });
  commands.add("Zoom out", {Qt::Key_Minus}, [&] { figure.zoomBy(1 / 1.5); });
  commands.add("Fit", {Qt::Key_F}, [&] {
    workspace.changeViewSettings([](ViewSettings& viewSettings) { viewSettings.viewport = {}; });
  });
  commands.add("One pixel per sample", {Qt::Key_1},
               [&] { figure.zoomToSamples(1 / figure.devicePixelRatioF()); });
  addSearches(commands, workspace, finder);
  menu.addSeparator();
  commands.add("Log or linear scale", {Qt::Key_L}, [&] { toggleLogScale(workspace); });
  commands.add("Automatic contrast", {Qt::Key_0}, [&] { workspace.resetContrast(); });
  addArrangements(commands, workspace);
  menu.addSeparator();
  for (const auto& [text, key, component] : {std::tuple("Magnitude", Qt::Key_M, Component::magnitude),
                                             {"Phase", Qt::Key_P, Component::phase},
                                             {"Real part", Qt::Key_R, Component::real},
                                             {"Imaginary part", Qt::Key_I, Component::imaginary}}) {
    commands.add(
        text, {key}, [&workspace, which = component] { workspace.toggleComponent(which); },
        [&workspace, which = component] { return obstacleToComponent(*workspace.scene(), which); });
  }
  menu.addSeparator();
  const auto hasStages = Commands::unless(
      [&] {
        return workspace.judges() && workspace.scene()->comparison &&
               stagesOf(*workspace.scene()->comparison).size() > 1;
      },
      "Only an experiment has stages.");
  const auto hasSlices =
      Commands::unless([&] { return workspace.steppedAxis().has_value(); }, "No axis has a slider.");
  commands.add(
      "Previous stage", {Qt::Key_BracketLeft}, [&] { workspace.stepStage(-1); }, hasStages);
  commands.add(
      "Next stage", {Qt::Key_BracketRight}, [&] { workspace.stepStage(1); }, hasStages);
  commands.add(
      "Previous slice", {Qt::Key_PageUp}, [&] { workspace.stepSlice(-1); }, hasSlices);
  commands.add(
      "Next slice", {Qt::Key_PageDown}, [&] { workspace.stepSlice(1); }, hasSlices);
  watchKeys(window, workspace);
}

}  // namespace fftscope::ui
