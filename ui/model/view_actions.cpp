#include "ui/model/view_actions.hpp"

namespace fftscope::ui {
namespace {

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

std::vector<const Tile*> tilesWithLogScale(const Scene& scene) {
  const auto isSpectrum = [&](const Tile* tile) { return scene.columns[tile->column].frame.is_spectrum(); };
  std::vector<const Tile*> tiles;
  for (const Tile& tile : scene.tiles) {
    if (isAdjustable(scene.scale(tile)) && !scene.isInput(tile)) tiles.push_back(&tile);
  }
  if (scene.layout != Scene::Layout::sheet && std::ranges::any_of(tiles, isSpectrum))
    std::erase_if(tiles, std::not_fn(isSpectrum));
  return tiles;
}

}  // namespace

void setDomain(Workspace& workspace, Domain domain) {
  workspace.document().changeViewing([&](Viewing& viewing) {
    viewing.guessed_kspace = false;
    viewing.spec.domain = domain;
    for (AxisChoice& axis : viewing.spec.axes)
      axis.fourier = domain == Domain::frequency && (axis.fourier || axis.use <= AxisUse::vertical);
  });
}

void setRole(Workspace& workspace, int axis, AxisRole role) {
  workspace.document().changeViewing([&](Viewing& viewing) {
    ViewSpec& spec = viewing.spec;
    AxisChoice& choice = spec.axes[axis];
    const Shape& shape = viewing.data.shape();
    if (viewing.guessed_axis == axis) viewing.guessed_axis.reset();
    choice.role = role;
    if (role != AxisRole::none && role != AxisRole::slice && spec.edits.empty()) choice.letter.clear();
    if (role == AxisRole::coil) {
      choice.fourier = choice.fourier && !spec.edits.empty();
      spec.assign(axis, AxisUse::root_sum_of_squares, shape);
    } else if (role == AxisRole::colour && shape[axis] >= 3) {
      spec.assign(axis, AxisUse::colour, shape);
    } else if (choice.use >= AxisUse::colour) {
      spec.assign(axis, AxisUse::slider, shape);
    }
  });
}

QString obstacleToTransforming(const ViewSpec& spec) {
  return spec.edits.empty() ? "" : QObject::tr("The edits belong to k-space as it is now: clear them first.");
}

bool canCombine(const Workspace& workspace) {
  if (!workspace.judges()) return combinableAxis(workspace.state().viewing).has_value();
  const Scene& scene = *workspace.scene();
  return !scene.columns.empty() && combinable_axis(scene.columns.back().subject.a) >= 0;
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

bool showsKspace(const Workspace& workspace) {
  return workspace.judges() ? workspace.content().arrangement == Arrangement::explore
                            : !workspace.view().fourier_axes().empty();
}

void toggleKspace(Workspace& workspace) {
  const bool turnsOn = !showsKspace(workspace);
  if (turnsOn && !workspace.measures()) return workspace.showKspaceAndImage();
  if (workspace.judges())
    return workspace.changeContent([](Content& content) { content.arrangement = Arrangement::compare; });
  // Measures turn it on here, since showKspaceAndImage would change their arrangement.
  workspace.changeView([turnsOn](ViewSpec& spec) {
    for (AxisChoice& axis : spec.axes) axis.fourier = turnsOn && axis.use <= AxisUse::vertical;
  });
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

std::optional<bool> hasLogScale(const Workspace& workspace) {
  const std::vector<const Tile*> tiles = tilesWithLogScale(*workspace.scene());
  return tiles.empty() ? std::nullopt
                       : workspace.viewSettings().contrastOf(*workspace.scene(), *tiles.front()).logarithmic;
}

void toggleLogScale(Workspace& workspace) {
  const Scene& scene = *workspace.scene();
  const std::vector<const Tile*> tiles = tilesWithLogScale(scene);
  workspace.changeViewSettings([&](ViewSettings& viewSettings) {
    const bool next = !*viewSettings.contrastOf(scene, *tiles.front()).logarithmic;
    for (const Tile* tile : tiles) viewSettings.contrasts[scene.scaleKey(*tile)].logarithmic = next;
  });
}

}  // namespace fftscope::ui
