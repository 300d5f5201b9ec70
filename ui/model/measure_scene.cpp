#include "core/view/measure/ring_correlation.hpp"
#include "core/view/measure/similarity.hpp"
#include "ui/model/scene_source.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// One plane of the data as it is. Edits, the simulated scan and zero filling must not enter a measure.
ViewSpec plainView(ViewSpec spec) {
  spec.edits.clear();
  spec.acquisition = {};
  spec.zero_filling = 1;
  spec.three_planes = false;
  return spec;
}

Picture pictureOf(const Array& array, const SceneSource& source, const std::stop_token& stop) {
  const ViewSpec spec = plainView(source.viewing.spec);
  const Volumes volumes = source.cache->volumes(array, spec, stop);
  const bool isStored = volumes.transformed.empty() || source.content.domains == Domains::stored;
  return pictures_of(array, spec, volumes, isStored ? VolumeKind::stored : VolumeKind::transformed, stop)
      .front();
}

/// The widest of the tiles' scales, for all of them.
void shareScale(Scene& scene, int level, ColourScale Column::*part) {
  std::optional<ColourScale> widest;
  for (const Tile& tile : scene.tiles) {
    const ColourScale& own = scene.columns[tile.column].*part;
    if (tile.level == level && !own.is_blank &&
        (!widest || own.greatest * own.unit > widest->greatest * widest->unit))
      widest = own;
  }
  for (const Tile& tile : scene.tiles) {
    ColourScale& own = scene.columns[tile.column].*part;
    if (tile.level == level && widest) own = inUnit(*widest, own.unit);
  }
}

void addErrorTile(Scene& scene, const Tile& result, const Content& content, const std::stop_token& stop) {
  const Subject subject = scene.columns[result.column].subject;
  Tile tile{
      .column = result.column, .row = Row::difference, .map = result.map, .stack = result.stack, .level = 1};
  if (content.errorPicture == ErrorPicture::spectrum) {
    tile.row = Row::a;
    tile.column = scene.columns.size();
    tile.title = QObject::tr("Spectrum of B − A");
    tile.brief = QObject::tr("Spectrum");
    for (PictureAxis* side : {&tile.map.rows, &tile.map.columns}) {
      side->label = side->label.transformed(side->length, Domain::frequency);
      side->origin = side->length / 2;
      side->is_frequency = true;
    }
    tile.map.montage = {};
    const Array spectrum = error_spectrum(subject.a, subject.b);
    scene.columns.push_back(build_columns({spectrum}, {Component::magnitude}, {}, stop).front());
  } else {
    tile.title = qs(scene.columns[result.column].difference_title);
    if (const double nrmse = nrmse_of(subject.a, subject.b); std::isfinite(nrmse))
      tile.remark =
          (subject.a.is_complex() ? QObject::tr("magnitude NRMSE ") : "NRMSE ") + qs(format_number(nrmse, 2));
  }
  scene.tiles.push_back(tile);
}

}  // namespace

Scene measureScene(const SceneSource& source, const std::stop_token& stop) {
  const Content& content = source.content;
  const Viewing& viewing = source.viewing;
  Scene scene{.viewing = viewing, .layout = Scene::Layout::sheet};
  if (viewing.data.empty()) return scene;
  const Picture truth = pictureOf(viewing.data, source, stop);
  const Component component = viewComponents(truth.values, false, content).front();
  scene.columns = build_columns({truth.values}, {component}, {}, stop);
  const ColourScale scale = scene.columns.front().values;
  const QString reference = qs(source.results[viewing.result].name);
  scene.tiles.push_back(
      {.title = reference, .remark = QObject::tr("the truth (A)"), .map = truth.map, .stack = 0});

  for (std::size_t i = 0; i < source.results.size(); ++i) {
    if (i == viewing.result) continue;
    MeasuredPair& pair = scene.pairs.emplace_back(MeasuredPair{qs(source.results[i].name)});
    try {
      pair.fit = source.cache->fit(viewing.data, source.results[i].values, content.fit);
    } catch (const InputError& error) {
      pair.obstacle = qs(error.what());
      continue;
    }
    Subject subject{truth.values, pictureOf(pair.fit.aligned, source, stop).values};
    // A real result can only be set against the magnitude of a complex one.
    if (subject.a.is_complex() != subject.b.is_complex())
      std::tie(subject.a, subject.b) = measured_values(subject.a, subject.b);
    const bool ofMagnitudes = content.errorPicture == ErrorPicture::magnitudes;
    const SceneOptions options{.difference =
                                   ofMagnitudes ? DifferenceMode::of_magnitudes : DifferenceMode::absolute};
    pair.column = scene.columns.size();
    Column& column = scene.columns.emplace_back(build_columns(subject, {component}, options, stop).front());
    if (ofMagnitudes && component != Component::magnitude) {
      const Column sizes = build_columns(subject, {Component::magnitude}, options, stop).front();
      std::tie(column.difference, column.errors, column.difference_title) =
          std::tie(sizes.difference, sizes.errors, sizes.difference_title);
    }
    column.title = scene.columns.front().title;
    column.values = inUnit(scale, column.values.unit);
    const Tile tile{.column = pair.column,
                    .row = Row::b,
                    .title = pair.name,
                    .remark = pair.fit.description().empty() ? "" : QObject::tr("fitted"),
                    .map = truth.map,
                    .stack = static_cast<int>(scene.pairs.size())};
    scene.tiles.push_back(tile);
    if (content.errorPicture != ErrorPicture::none) addErrorTile(scene, tile, content, stop);
  }
  shareScale(scene, 1, content.errorPicture == ErrorPicture::spectrum ? &Column::values : &Column::errors);
  return scene;
}

}  // namespace fftscope::ui
