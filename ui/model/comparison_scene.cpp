#include <set>

#include "core/report/subjects.hpp"
#include "core/view/scattered_samples.hpp"
#include "ui/model/scene_source.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

QString sideTitle(const Comparison& comparison, std::size_t run, const QString& letter) {
  if (comparison.runs.size() == 1) return qs(comparison.runs.front().title());
  const QString title = run < comparison.runs.size() ? qs(comparison.runs[run].title()) : letter;
  return title == letter ? letter : letter + ": " + title;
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

/// The comparison has judged only first executions, in natural order and with nothing undone.
std::optional<Assessment> assessmentOf(const Comparison& comparison, const Subject& subject,
                                       const Content& content, const Scene& scene) {
  const StageResult* result = comparison.result_of(scene.stage);
  if (result == nullptr || !subject.has_difference()) return std::nullopt;
  if (content.undone && comparison.undone)
    return assess(subject.a, subject.b, comparison.undone->bounds, Standing::peer);
  if (result->pair.bounds.members.shape() != subject.a.shape()) return std::nullopt;
  if (scene.execution == 1 && !content.permuted &&
      std::pair(result->pair.a, result->pair.b) == shown_runs(comparison))
    return result->pair.assessment;
  return assess(subject.a, subject.b, result->pair.bounds, Standing::peer);
}

/// That of the experiment, or of the step that is shown. Empty if it is not known.
Array inputOf(const Comparison& comparison) {
  if (!comparison.steps)
    return comparison.problem ? comparison.problem->presented(Stage::input, comparison.problem->input)
                              : Array();
  const StageMap& stages = comparison.runs.front().stages;
  return stages.contains(Stage::input) ? stages.at(Stage::input).values : Array();
}

Array whereTheyLie(const Array& values) {
  return values.metadata().trajectory ? scattered_samples(values) : values;
}

void addInputTile(Scene& scene, std::size_t place, const SceneOptions& options, const std::stop_token& stop) {
  const Subject input{whereTheyLie(inputOf(*scene.comparison))};
  if (input.a.empty() || scene.stage == Stage::input || scene.columns.front().frame.is_vector()) return;
  if (Frame(input.a).is_vector()) return;
  const Component component =
      input.a.is_complex() ? Component::magnitude : telling_components(input, options).front();
  scene.inputColumn = scene.columns.size();
  scene.columns.push_back(build_columns(input, {component}, options, stop).front());
  scene.tiles.insert(scene.tiles.begin() + static_cast<Index>(place),
                     {*scene.inputColumn, Row::a, QObject::tr("Input")});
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
                       {column, Row::b, sideTitle(comparison, run, letter), letter});
    scene.tiles.push_back({column, Row::difference, difference, QString(letter) + " − A"});
    letter = QChar(letter.unicode() + 1);
  }
}

void foldAwayBlankColumns(std::vector<Column>& columns, const Content& content) {
  const auto isIdle = [&](const Column& column) {
    return !content.components.contains(column.component) && isBlank(column.a) && isBlank(column.b);
  };
  if (std::ranges::all_of(columns, isIdle)) return columns.resize(1);
  std::erase_if(columns, isIdle);
}

void compare(Scene& scene, const Content& content, const std::stop_token& stop) {
  const Comparison& comparison = *scene.comparison;
  const bool isDeciding = comparison.deciding() != nullptr && comparison.deciding()->stage == scene.stage;
  const bool undone = content.undone && comparison.undone && isDeciding;
  scene.execution = content.execution.value_or(firstRepeatFailure(comparison, scene.stage));
  const Subject subject = undone ? undone_subject(comparison)
                                 : subject_of(comparison, {scene.stage, scene.execution, content.permuted});
  if (subject.a.empty()) return;
  Content effective = content;
  effective.undone = undone;
  scene.assessment = assessmentOf(comparison, subject, effective, scene);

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
  scene.columns =
      build_columns(subject, chosenComponents(telling_components(subject, options), content), options, stop);
  foldAwayBlankColumns(scene.columns, content);

  auto [a, b] = shown_runs(comparison);
  if (!comparison.runs[a].stages.contains(scene.stage)) std::swap(a, b);
  QString second = undone ? undoneTitle(comparison) : sideTitle(comparison, b, "B");
  const QString execution = scene.execution > 1 ? QObject::tr(", execution %1").arg(scene.execution) : "";
  const QString brief = undone ? QObject::tr("Undone") : "B" + execution;
  second += execution;
  for (std::size_t column = 0; column < scene.columns.size(); ++column) {
    scene.tiles.push_back({column, Row::a,
                           undone ? QObject::tr("Expected") : sideTitle(comparison, a, a < b ? "A" : "B"),
                           undone ? QObject::tr("Expected") : "A"});
    if (!subject.b.empty()) scene.tiles.push_back({column, Row::b, second, brief});
    if (!subject.has_difference()) continue;
    const QString kind = qs(scene.columns[column].difference_title);
    // A table has one name for the row, and its columns differ in what they subtract.
    scene.tiles.push_back(scene.columns.size() > 1
                              ? Tile{column, Row::difference, QObject::tr("Difference"), "B − A", "", kind}
                              : Tile{column, Row::difference, kind, "B − A"});
  }
  if (scene.columns.size() > 1) {
    scene.layout = Scene::Layout::table;
  } else if (subject.has_difference()) {
    addInputTile(scene, 2, options, stop);
    if (!undone && scene.execution == 1 && !content.permuted) addFurtherEngines(scene, options, stop);
  }
}

void explore(Scene& scene, const Content& content, const std::stop_token& stop) {
  const Comparison& comparison = *scene.comparison;
  // The second engine is usually the GPU, and its pictures are the ones to admire.
  const auto shown = std::ranges::find_if(
      comparison.runs.rbegin(), comparison.runs.rend(),
      [](const Run& run) { return run.stages.contains(Stage::output) && run.engine != "reference"; });
  if (shown == comparison.runs.rend()) return;
  for (const Domain domain : {Domain::frequency, Domain::space}) {
    const auto stage = std::ranges::find_if(
        shown->stages.rbegin(), shown->stages.rend(),
        [&](const auto& entry) { return entry.second.values.metadata().domain == domain; });
    if (stage == shown->stages.rend()) continue;
    const Subject subject{whereTheyLie(stage->second.values)};
    const Component usual =
        subject.a.is_complex() ? Component::magnitude : telling_components(subject, content.options).front();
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
    // What a step has changed is the point, so its input stays however little room there is.
    scene.inputColumn.reset();
  }
  if (const StageResult* result = comparison.result_of(Stage::output))
    scene.assessment = result->pair.assessment;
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
  Scene scene{comparison};
  const std::vector<Stage> stages = stagesOf(*comparison);
  if (stages.empty()) return scene;
  const Stage wanted = content.stage.value_or(comparison->first_mismatch().value_or(Stage::output));
  scene.stage = std::ranges::count(stages, wanted) > 0 ? wanted : stages.back();
  if (content.arrangement == Arrangement::explore && comparison->computed() != nullptr)
    explore(scene, content, stop);
  if (scene.tiles.empty()) compare(scene, content, stop);
  for (Tile& tile : scene.tiles) mapTile(scene, tile);
  return scene;
}

}  // namespace fftscope::ui
