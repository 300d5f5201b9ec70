#include "core/formats/source.hpp"
#include "ui/model/scene_source.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

struct ShownVolume {
  VolumeKind kind;
  std::vector<Picture> pictures;
};

QString nameOf(const ShownVolume& volume, const Viewing& viewing, bool hasSynthesis) {
  const ViewSpec& spec = viewing.spec;
  if (spec.fourier_axes().empty()) return qs(short_name(viewing.source));
  if (volume.kind == VolumeKind::synthesized) return QObject::tr("Conjugate synthesis");
  const bool isTransformed = volume.kind == VolumeKind::transformed;
  const PictureMap& map = volume.pictures.front().map;
  if (map.rows.axis >= 0 && map.rows.is_frequency != map.columns.is_frequency)
    return QObject::tr("Hybrid space");
  if (isTransformed != (spec.domain == Domain::frequency))
    return isTransformed && !spec.alters_kspace() ? QObject::tr("Spectrum") : QObject::tr("k-space");
  if (hasSynthesis) return QObject::tr("Zero filling");
  return map.rows.axis >= 0 ? QObject::tr("Image") : QObject::tr("Signal");
}

/// "root sum of squares over coil".
QStringList reductionsOf(const Viewing& viewing) {
  QStringList parts;
  for (const int axis : all_axes(viewing.data.rank())) {
    if (const AxisUse use = viewing.spec.axes[axis].use; reduces(use))
      parts << QObject::tr("%1 over %2")
                   .arg(qs(name_of(use)), qs(axis_label(viewing.data, viewing.spec, axis).name));
  }
  return parts;
}

std::optional<KspaceGrid> gridOf(const Viewing& viewing, VolumeKind kind) {
  const ViewSpec& spec = viewing.spec;
  if (!spec.obstacle_to_editing().empty() ||
      kind != (spec.domain == Domain::frequency ? VolumeKind::stored : VolumeKind::transformed))
    return std::nullopt;
  Axes combined = all_axes(viewing.data.rank());
  std::erase_if(combined, [&](int axis) { return spec.axes[axis].use < AxisUse::colour; });
  return KspaceGrid{viewing.data.shape(), spec.fourier_axes(), combined};
}

/// Empty unless the file says where the picture's axes point.
QString orientationOf(const Array& data, const PictureMap& map) {
  const std::optional<Affine>& affine = data.metadata().affine;
  QString letters;
  for (const PictureAxis* side : {&map.columns, &map.rows}) {
    const int direction = data.rank() - 1 - side->axis;
    if (!affine || side->axis < 0 || direction > 2 || side->is_frequency || map.montage.axis >= 0) return {};
    const auto* const nearest =
        std::ranges::max_element(*affine, {}, [&](const auto& row) { return std::abs(row.at(direction)); });
    QString ends = std::array{"LR", "PA", "IS"}.at(nearest - affine->data());
    if ((nearest->at(direction) < 0) != side->flipped) std::ranges::reverse(ends);
    letters += ends;
  }
  return letters;
}

/// Gives the last three tiles one size for a sample and one colour scale, and marks where they cross.
void linkPlanes(Scene& scene, int level) {
  const std::span planes = std::span(scene.tiles).last(3);
  double longest = 0;
  ColourScale shared = scene.scale(planes[0]);
  for (int plane = 0; plane < 3; ++plane) {
    Tile& tile = planes[plane];
    const PictureMap& map = tile.map;
    const PictureAxis& through =
        plane == 0 ? planes[1].map.rows : (plane == 1 ? planes[0].map.rows : planes[0].map.columns);
    tile.remark =
        QString("%1 = %2").arg(qs(through.label.name)).arg(map.position[through.axis] - through.origin);
    tile.plane = plane;
    // In two rows, the planes that share their horizontal axis lie below each other.
    tile.stack = std::array{0, 2, 1}.at(plane);
    tile.level = level;
    tile.extent = QSizeF(map.columns.length, map.rows.length * map.aspect()) *
                  (plane == 2 ? planes[0].map.aspect() : 1);
    longest = std::max({longest, tile.extent.width(), tile.extent.height()});
    tile.crossing = {map.rows.position(map.position[map.rows.axis]),
                     map.columns.position(map.position[map.columns.axis])};
    const ColourScale& own = scene.scale(tile);
    if (own.is_blank) continue;
    if (shared.is_blank) shared = own;
    shared.least = std::min(shared.least, own.least * own.unit / shared.unit);
    shared.greatest = std::max(shared.greatest, own.greatest * own.unit / shared.unit);
  }
  for (Tile& tile : planes) {
    tile.extent /= longest;
    scene.columns[tile.column].values = inUnit(shared, scene.scale(tile).unit);
  }
}

void addPath(Tile& tile, const ViewSpec& spec) {
  const PictureMap& map = tile.map;
  if (!tile.kspace || tile.plane > 0 || !spec.shows_kspace_plane() || spec.acquisition.progress >= 1) return;
  const int filling = spec.three_planes ? 1 : spec.zero_filling;
  const Trajectory trajectory(spec.acquisition.order, map.rows.length / filling,
                              map.columns.length / filling);
  const auto placed = [filling](const PictureAxis& side, double at) {
    const Index padding = side.origin - side.length / filling / 2;
    return side.flipped ? side.length - 1 - at - padding : at + padding;
  };
  for (const auto& [row, column] : trajectory.recent_path(spec.acquisition.progress))
    tile.path.push_back({placed(map.rows, row), placed(map.columns, column)});
}

void addWave(Scene& scene, std::pair<Index, Index> frequency, const std::stop_token& stop) {
  const auto kspace =
      std::ranges::find_if(scene.tiles, [](const Tile& tile) { return tile.kspace.has_value(); });
  const auto image = std::ranges::find_if(scene.tiles, [](const Tile& tile) { return !tile.kspace; });
  if (kspace == scene.tiles.end() || image == scene.tiles.end() || scene.viewing->spec.three_planes) return;
  QString title =
      QObject::tr("The wave of %1 = %2").arg(qs(kspace->map.columns.label.name)).arg(frequency.second);
  if (kspace->map.rows.axis >= 0)
    title += QString(", %1 = %2").arg(qs(kspace->map.rows.label.name)).arg(frequency.first);
  const Picture wave = wave_picture(image->map, frequency.first, frequency.second);
  scene.inputColumn = scene.columns.size();
  scene.columns.push_back(build_columns({wave.values}, {Component::real}, {}, stop).front());
  scene.columns.back().values = {.least = -1, .greatest = 1, .knee = 0.1};
  scene.tiles.push_back({.column = *scene.inputColumn, .title = title, .map = wave.map});
}

std::vector<ShownVolume> shownVolumes(const SceneSource& source, const std::stop_token& stop) {
  const Viewing& viewing = source.viewing;
  const Volumes volumes = source.cache->volumes(viewing.data, viewing.spec, stop);
  const Domains domains = volumes.transformed.empty() ? Domains::stored : source.content.domains;
  const bool holdsKspace = viewing.spec.domain == Domain::frequency;
  std::vector<ShownVolume> shown;
  // k-space goes on the left.
  for (const VolumeKind kind :
       {holdsKspace ? VolumeKind::stored : VolumeKind::transformed,
        holdsKspace ? VolumeKind::transformed : VolumeKind::stored, VolumeKind::synthesized}) {
    const bool isStored = kind == VolumeKind::stored || (kind == VolumeKind::synthesized && !holdsKspace);
    if (domains == (isStored ? Domains::transformed : Domains::stored)) continue;
    if (auto pictures = pictures_of(viewing.data, viewing.spec, volumes, kind, stop); !pictures.empty())
      shown.push_back({kind, std::move(pictures)});
  }
  return shown;
}

}  // namespace

std::vector<Component> viewComponents(const Array& picture, bool anyIsComplex, const Content& content) {
  if (picture.metadata().role(0) == AxisRole::colour)
    return {picture.is_complex() || picture.metadata().domain == Domain::frequency ? Component::magnitude
                                                                                   : Component::colour};
  if (picture.is_complex()) {
    std::vector<Component> chosen = chosenComponents({Component::magnitude}, content);
    if (picture.rank() == 1) std::ranges::replace(chosen, Component::complex, Component::magnitude);
    return chosen;
  }
  const auto chosen = content.components.find(Component::magnitude);
  const bool asksForMagnitude = !anyIsComplex && chosen != content.components.end() && chosen->second;
  return {asksForMagnitude || picture.metadata().domain == Domain::frequency ? Component::magnitude
                                                                             : Component::real};
}

Scene viewScene(const SceneSource& source, const std::stop_token& stop) {
  const Viewing& viewing = source.viewing;
  Scene scene{.viewing = viewing};
  if (viewing.data.empty()) return scene;
  const std::vector<ShownVolume> shown = shownVolumes(source, stop);
  const bool anyIsComplex =
      std::ranges::any_of(shown, [](const auto& one) { return one.pictures.front().values.is_complex(); });
  const QStringList reductions = reductionsOf(viewing);
  int level = 0;
  for (const ShownVolume& volume : shown) {
    const Array& first = volume.pictures.front().values;
    for (const Component component : viewComponents(first, anyIsComplex, source.content)) {
      QStringList details = reductions;
      if (first.is_complex())
        details.prepend(component == Component::complex ? QObject::tr("phase as hue")
                                                        : qs(name_of(component)).toLower());
      const QString name = nameOf(volume, viewing, shown.back().kind == VolumeKind::synthesized);
      for (const Picture& picture : volume.pictures) {
        scene.tiles.push_back({.column = scene.columns.size(),
                               .title = details.empty() ? name : name + ": " + details.join(", "),
                               .brief = name,
                               .map = picture.map,
                               .showsStored = volume.kind == VolumeKind::stored,
                               .kspace = gridOf(viewing, volume.kind),
                               .orientation = volume.kind == VolumeKind::stored
                                                  ? orientationOf(viewing.data, picture.map)
                                                  : ""});
        scene.columns.push_back(build_columns({picture.values}, {component}, {}, stop).front());
      }
      if (volume.pictures.size() == 3) linkPlanes(scene, level++);
    }
  }
  for (Tile& tile : scene.tiles) addPath(tile, viewing.spec);
  if (source.content.wave) addWave(scene, *source.content.wave, stop);
  return scene;
}

}  // namespace fftscope::ui
