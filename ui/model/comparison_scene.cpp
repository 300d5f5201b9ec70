#include <set>

#include "core/compare/side_place.hpp"
#include "core/engine/engine_name.hpp"
#include "core/report/subjects.hpp"
#include "core/view/scattered_samples.hpp"
#include "ui/model/scene_source.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// "GPU · cuFFT 12.0 on H100", and briefly "GPU · cuFFT".
Tile sideTile(const Comparison& comparison, std::size_t run, const QString& letter, std::size_t column,
              Row row) {
  Tile tile{.column = column, .row = row, .letter = comparison.runs.size() == 1 ? "" : letter};
  if (run >= comparison.runs.size()) return tile;
  const Run& own = comparison.runs[run];
  tile.title = tile.brief = own.title() == letter.toStdString() ? "" : qs(own.title());
  const auto kind = own.origin == Run::Origin::file ? std::nullopt : EngineName::kind_of(own.engine);
  // An OpenCL device can be either, which is known once it has run.
  if (!kind || kind == EngineName::Kind::injected ||
      (kind == EngineName::Kind::opencl && own.provenance.empty()))
    return tile;
  const QString processor = ran_on_gpu(own) ? "GPU · " : "CPU · ";
  tile.brief = processor + qs(own.label).section(' ', 0, 0);
  tile.title.prepend(processor);
  return tile;
}

/// Among three or more runs, the one with the cause need not be one of the two that were on show.
QString undoneTitle(const Comparison& comparison) {
  if (comparison.runs.size() <= 2 || comparison.causes.empty()) return QObject::tr("With the cause undone");
  return QObject::tr("%1, with the cause undone").arg(qs(comparison.names.at(comparison.causes.front().run)));
}

int firstRepeatFailure(const Comparison& comparison, Stage stage) {
  for (const Run& run : comparison.runs) {
    if (!run.stages.contains(stage)) continue;
    for (const RepeatFailure& failure : run.stages.at(stage).repeat_failures) {
      if (!failure.values.empty()) return failure.execution;
    }
  }
  return 1;
}

/// After a first operation each side goes on from its own result, and is judged by a reference that starts
/// from that.
bool haveOwnInputs(const Comparison& comparison) { return comparison.steps && comparison.steps->part > 0; }

/// Assesses the pair as it is shown, and gives it its limit. The comparison has judged only first executions,
/// in natural order and with nothing undone.
void assessShown(Scene& scene, Subject& subject, bool isUndone, bool isPermuted) {
  const Comparison& comparison = *scene.comparison;
  const StageResult* result = comparison.result_of(scene.stage);
  subject.limit_at = nullptr;
  if (result == nullptr || !subject.has_difference()) return;
  const ErrorBounds& bounds = isUndone ? comparison.undone->bounds : result->pair.bounds;
  if (bounds.each.empty() || bounds.members.shape() != subject.a.shape()) return;
  const bool isAsJudged = !isUndone && scene.execution == 1 && !isPermuted &&
                          std::pair(result->pair.a, result->pair.b) == shown_runs(comparison);
  scene.assessment =
      isAsJudged ? result->pair.assessment : assess(subject.a, subject.b, bounds, ExpectedKind::peer);
  if (!scene.assessment) return;
  const double passBelow = result->deciding_side().limits.pass_below;
  // A pass can rest on something else than this pair's distance, such as an accepted convention or a
  // reference for each.
  if (isAsJudged && passes(result->verdict()) &&
      (scene.assessment->excess > passBelow || haveOwnInputs(comparison)))
    return;
  scene.limit = ShownLimit::of(subject, bounds, *scene.assessment, passBelow);
}

/// Gives a dump the domain that was guessed for the first dump of its quantity and shape.
void holdDomain(Subject& subject, const Content& content) {
  const auto held = content.heldDomains.find({content.quantity, subject.a.shape()});
  if (held == content.heldDomains.end()) return;
  ArrayMetadata metadata = subject.a.metadata();
  const ArrayMetadata& first = held->second;
  std::tie(metadata.domain, metadata.centered, metadata.transformed, metadata.full_length) =
      std::tie(first.domain, first.centered, first.transformed, first.full_length);
  subject.a = subject.a.with_metadata(metadata);
}

/// The input of the experiment, or of the step that is shown. Empty if it is not known.
Array inputOf(const Comparison& comparison) {
  if (!comparison.steps)
    return comparison.problem ? comparison.problem->presented(Stage::input, comparison.problem->input)
                              : Array();
  const StageMap& stages = comparison.runs.front().stages;
  return stages.contains(Stage::input) ? stages.at(Stage::input).values : Array();
}

Array scatteredIfSamples(const Array& values) {
  return values.metadata().trajectory ? scattered_samples(values) : values;
}

void addInputTile(Scene& scene, std::size_t place, const SceneOptions& options, const std::stop_token& stop) {
  const Subject input{scatteredIfSamples(inputOf(*scene.comparison))};
  if (input.a.empty() || scene.stage == Stage::input || scene.columns.front().frame.is_vector()) return;
  if (Frame(input.a).is_vector()) return;
  const Component component =
      input.a.is_complex() ? Component::magnitude : components_worth_showing(input, options).front();
  const bool isOfLaterStep = scene.comparison->steps && scene.comparison->timeline.deciding > 0;
  scene.inputColumn = scene.columns.size();
  scene.columns.push_back(build_columns(input, {component}, options, stop).front());
  scene.tiles.insert(
      scene.tiles.begin() + static_cast<Index>(place),
      {*scene.inputColumn, Row::a, isOfLaterStep ? QObject::tr("Input of this step") : QObject::tr("Input")});
}

/// A third or fourth engine gets its picture and its own difference from A. A fleet has a table instead.
void addFurtherEngines(Scene& scene, const SceneOptions& options, const std::stop_token& stop) {
  const Comparison& comparison = *scene.comparison;
  const auto [a, b] = shown_runs(comparison);
  QChar letter = 'C';
  for (std::size_t run = 0; comparison.runs.size() <= 4 && run < comparison.runs.size(); ++run) {
    const StageMap& stages = comparison.runs[run].stages;
    if (run == a || run == b || comparison.runs[run].origin != Run::Origin::live ||
        !stages.contains(scene.stage))
      continue;
    Subject subject = scene.columns.front().subject;
    subject.b = stages.at(scene.stage).values;
    if (!subject.has_difference()) continue;
    const std::size_t column = scene.columns.size();
    scene.columns.push_back(build_columns(subject, {scene.columns.front().component}, options, stop).front());
    const QString difference = qs(scene.columns.back().difference_title).replace('B', letter);
    scene.tiles.insert(std::ranges::find_if(scene.tiles.begin() + 2, scene.tiles.end(),
                                            [](const Tile& tile) { return tile.row != Row::b; }),
                       sideTile(comparison, run, letter, column, Row::b));
    scene.tiles.push_back({column, Row::difference, difference, QString(letter) + " − A"});
    letter = QChar(letter.unicode() + 1);
  }
}

/// Drops the columns that are all zero, or that hold nothing but rounding in a pair that agrees. Those that
/// the user has asked for stay.
void dropUninformativeColumns(Scene& scene, const Content& content) {
  std::vector<Column>& columns = scene.columns;
  const bool agrees =
      scene.limit && scene.assessment->agrees() && scene.limit->histogramLimit == scene.limit->value;
  const auto isUninformative = [&](const Column& column) {
    if (content.components.contains(column.component)) return false;
    if (isBlank(column.a) && isBlank(column.b)) return true;
    if (!agrees || column.component > Component::imaginary) return false;
    const ColourScale range =
        ColourScale::fitted({column.a.data(), &column.a.back()}, ColourMap::diverging, ColourScale::Fit::all);
    return range.greatest * column.values.unit <= scene.limit->value;
  };
  if (std::ranges::all_of(columns, isUninformative)) return columns.resize(1);
  std::erase_if(columns, isUninformative);
}

std::vector<Component> componentsOf(const Subject& subject, const SceneOptions& options,
                                    const Content& content) {
  const std::vector<Component> telling = components_worth_showing(subject, options);
  // Components that were chosen for complex values do not apply to colours or real values.
  const bool canChoose =
      telling.front() != Component::colour &&
      (subject.a.is_complex() || subject.b.is_complex() || !content.components.contains(Component::complex));
  std::vector<Component> chosen = canChoose ? chosenComponents(telling, content) : telling;
  if (Frame(subject.a).is_vector()) std::ranges::replace(chosen, Component::complex, Component::magnitude);
  return chosen;
}

void addComparedTiles(Scene& scene, const Content& content, const std::stop_token& stop) {
  const Comparison& comparison = *scene.comparison;
  const bool isDeciding = comparison.deciding() != nullptr && comparison.deciding()->stage == scene.stage;
  const bool undone = content.undone && comparison.undone && isDeciding;
  scene.execution = content.execution.value_or(firstRepeatFailure(comparison, scene.stage));
  Subject subject = undone ? undone_subject(comparison)
                           : subject_of(comparison, {scene.stage, scene.execution, content.permuted});
  if (subject.a.empty()) return;
  assessShown(scene, subject, undone, content.permuted);
  holdDomain(subject, content);

  SceneOptions options = content.options;
  if (scene.assessment && (scene.assessment->difference.unequal > 0 || !scene.assessment->agrees()))
    scene.worst = Frame(subject.a).position_of(scene.assessment->worst);
  if (scene.worst && (content.seeksWorst || (options.slice.empty() && !scene.assessment->agrees())))
    options.slice = *scene.worst;
  for (const Cause& cause : comparison.causes) {
    if (cause.region && isDeciding && subject.has_difference() &&
        std::ssize(cause.region->first) == subject.a.rank())
      scene.region = cause.region;
  }
  scene.columns = build_columns(subject, componentsOf(subject, options, content), options, stop);
  dropUninformativeColumns(scene, content);

  auto [a, b] = shown_runs(comparison);
  if (!comparison.runs[a].stages.contains(scene.stage)) std::swap(a, b);
  Tile first = sideTile(comparison, a, a < b ? "A" : "B", 0, Row::a);
  Tile second = sideTile(comparison, b, "B", 0, Row::b);
  if (undone) {
    first = {0, Row::a, QObject::tr("Expected"), QObject::tr("Expected")};
    second = {0, Row::b, undoneTitle(comparison), QObject::tr("Undone")};
  }
  if (scene.execution > 1) {
    second.title += QObject::tr(", execution %1").arg(scene.execution);
    second.brief = QObject::tr("Execution %1").arg(scene.execution);
  }
  for (std::size_t column = 0; column < scene.columns.size(); ++column) {
    first.column = second.column = column;
    scene.tiles.push_back(first);
    if (!subject.b.empty()) scene.tiles.push_back(second);
    if (!subject.has_difference()) continue;
    const QString kind = qs(scene.columns[column].difference_title) +
                         (comparison.accepted.empty() || undone ? "" : QObject::tr(", as stored"));
    // A table has one name for the row, and its columns can differ in what they subtract. The limit has its
    // own colour bar.
    scene.tiles.push_back(scene.columns.size() > 1
                              ? Tile{column, Row::difference, QObject::tr("Difference"), "B − A", "",
                                     kind.endsWith("/ limit") ? "" : kind}
                              : Tile{column, Row::difference, QObject::tr("Difference: ") + kind, kind});
  }
  if (scene.columns.size() > 1) {
    scene.layout = Scene::Layout::table;
  } else if (subject.has_difference()) {
    addInputTile(scene, 2, options, stop);
    if (!undone && scene.execution == 1 && !content.permuted) addFurtherEngines(scene, options, stop);
  }
}

void addKspaceAndImageTiles(Scene& scene, const Content& content, const std::stop_token& stop) {
  const Comparison& comparison = *scene.comparison;
  // The last engine is usually the GPU, whose results are of most interest.
  const auto shown = std::ranges::find_if(
      comparison.runs.rbegin(), comparison.runs.rend(),
      [](const Run& run) { return run.stages.contains(Stage::output) && run.engine != "reference"; });
  if (shown == comparison.runs.rend()) return;
  for (const Domain domain : {Domain::frequency, Domain::space}) {
    const auto stage = std::ranges::find_if(
        shown->stages.rbegin(), shown->stages.rend(),
        [&](const auto& entry) { return entry.second.values.metadata().domain == domain; });
    if (stage == shown->stages.rend()) continue;
    const Subject subject{scatteredIfSamples(stage->second.values)};
    const Component usual = subject.a.is_complex()
                                ? Component::magnitude
                                : components_worth_showing(subject, content.options).front();
    const auto chosen = chosenComponents({usual}, content);
    const Component component = subject.a.is_complex() && chosen.size() > 1 && chosen.front() == usual
                                    ? chosen.back()
                                    : (subject.a.is_complex() ? chosen.front() : usual);
    scene.columns.push_back(build_columns(subject, {component}, content.options, stop).front());
    QString kind = domain == Domain::frequency ? QObject::tr("k-space") : QObject::tr("Image");
    if (stage->second.values.metadata().trajectory) kind = QObject::tr("Samples");
    scene.tiles.push_back(
        {scene.tiles.size(), Row::a,
         subject.a.is_complex() ? kind + ": " + qs(scene.columns.back().title).toLower() : kind});
  }
  const auto isPicture = [](const Array& values) { return values.metadata().domain == Domain::space; };
  if (comparison.steps && isPicture(inputOf(comparison)) &&
      isPicture(shown->stages.at(Stage::output).values)) {
    addInputTile(scene, 0, content.options, stop);
    // The layout may leave out an input column, but this one is needed to see what the step has changed.
    scene.inputColumn.reset();
  }
  scene.stage = Stage::output;
  Subject pair = subject_of(comparison, {});
  assessShown(scene, pair, false, false);
}

void mapTile(const Scene& scene, Tile& tile) {
  const Column& column = scene.columns[tile.column];
  const Array& values = column.subject.has_difference() ? column.subject.a : scene.values(tile);
  const Frame frame(values);
  tile.map = PictureMap::of(frame, values.metadata(), frame.slice(column.slice));
  if (!frame.is_spectrum() || scene.comparison->computed() == nullptr || values.metadata().trajectory) return;
  tile.kspace = {frame.shape(), values.metadata().transformed};
  if (column.combined_axis >= 0) tile.kspace->combined = {column.combined_axis};
}

}  // namespace

std::vector<Stage> stagesOf(const Comparison& comparison) {
  std::set<Stage> stages;
  for (const Run& run : comparison.runs) {
    for (const auto& [stage, values] : run.stages) stages.insert(stage);
  }
  return {stages.begin(), stages.end()};
}

Scene comparisonScene(const ComparisonPtr& comparison, const Content& content, const std::stop_token& stop) {
  Scene scene{.comparison = comparison, .quantity = content.quantity};
  const std::vector<Stage> stages = stagesOf(*comparison);
  if (stages.empty()) return scene;
  const Stage wanted = content.stage.value_or(comparison->first_mismatch().value_or(Stage::output));
  scene.stage = std::ranges::count(stages, wanted) > 0 ? wanted : stages.back();
  if (content.arrangement == Arrangement::explore && comparison->computed() != nullptr)
    addKspaceAndImageTiles(scene, content, stop);
  if (scene.tiles.empty()) addComparedTiles(scene, content, stop);
  for (Tile& tile : scene.tiles) mapTile(scene, tile);
  return scene;
}

}  // namespace fftscope::ui
