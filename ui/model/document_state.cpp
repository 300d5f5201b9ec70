#include "ui/model/document_state.hpp"

#include <fmt/format.h>
#include <QRegularExpression>

#include "core/array/apparent_axes.hpp"
#include "core/compare/compare.hpp"
#include "core/compare/request_loading.hpp"
#include "core/engine/engine_name.hpp"
#include "core/formats/load.hpp"
#include "core/run/kernels.hpp"
#include "ui/model/modes.hpp"
#include "ui/model/step_editing.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

bool namesImaginaryPartOf(const std::string& real, const std::string& other) {
  static const QRegularExpression word("real|(?<![a-z])re(?![a-z])");
  const QString name = qs(real).toLower();
  for (const auto& match : word.globalMatch(name, name.lastIndexOf('/') + 1)) {
    for (const char* replacement : {"im", "imag", "imaginary"}) {
      if (QString(name).replace(match.capturedStart(), match.capturedLength(), replacement) ==
          qs(other).toLower())
        return true;
    }
  }
  return false;
}

bool isRecorded(const Side& side) {
  const Run* run = std::get_if<Run>(&side);
  return run != nullptr && run->origin != Run::Origin::file;
}

/// Whether the experiment would transform across colours, channels or coils.
bool transformsChannels(const Experiment& experiment, const ViewSpec& spec) {
  const int rank = static_cast<int>(spec.axes.size());
  const Axes axes =
      experiment.axes.empty() ? last_axes(rank, std::min(2, rank)) : checked_axes(experiment.axes, rank);
  return std::ranges::any_of(axes, [&](int axis) {
    const AxisRole role = spec.axes[axis].role;
    return role == AxisRole::colour || role == AxisRole::channel || role == AxisRole::coil;
  });
}

/// Shows samples of k-space as the picture that they make along a trajectory in a file.
DocumentState gridded(const std::string& source, const Array& samples, const std::string& trajectory,
                      const OpenRequest& toOpen) {
  DocumentState state{.title = short_name(source)};
  view(state.viewing, source, samples);
  AxisRole& first = state.viewing.spec.axes.front().role;
  if (samples.rank() == 3 && first == AxisRole::none) first = AxisRole::coil;
  state.request = {{.input = source, .steps = {{ExperimentStep::Kind::gridding, trajectory}}},
                   {dataWithRoles(state.viewing)}};
  load_step_operands(state.request.experiment, state.request.operands);
  add_engines(state.request, toOpen.engines);
  state.display->content.arrangement = Arrangement::explore;
  state.caption = "This k-space is gridded along the trajectory in " + short_name(trajectory) + ".";
  return state;
}

/// Nothing unless the two results are samples of k-space and their trajectory.
std::optional<DocumentState> griddedPair(const std::vector<Result>& results, const OpenRequest& toOpen) {
  for (std::size_t data = 0; results.size() == 2 && data < 2; ++data) {
    const Result& other = results[1 - data];
    if (isTrajectoryOf(other.values, results[data].values))
      return gridded(results[data].source, results[data].values, other.source, toOpen);
  }
  return std::nullopt;
}

DocumentState loadInput(const OpenRequest& toOpen, const std::string& source, const ShowEarly& showEarly) {
  const bool isExperiment = lower_case(source).ends_with(".json");
  Experiment experiment = isExperiment ? experiment_from_json(InputFile(source).text()) : toOpen.experiment;
  if (!isExperiment) experiment.input = source;
  if (const Array part = showEarly ? load_first_slab(experiment.input) : Array(); !part.empty())
    showEarly(part, true);
  const Array input = load_array(experiment.input);
  DocumentState state{.mode = WindowMode::view};
  view(state.viewing, experiment.input, input);
  state.caption = sentences(input.metadata().notices());
  if (input.empty() && !toOpen.guessesNothing)
    throw InputError(source + " has no elements, so there is nothing to see.");
  const bool hasSamples = input.metadata().trajectory != nullptr;
  const bool isPlain = !isExperiment && !toOpen.guessesNothing && !hasSamples;
  if (isPlain && experiment.steps.empty() && has_apparent_spokes(input)) {
    if (const std::string trajectory = trajectoryBeside(source, input); !trajectory.empty())
      return gridded(source, input, trajectory, toOpen);
    state.caption =
        sentences({"These look like radial spokes of k-space, which make a picture with their trajectory.",
                   state.caption});
    state.offer = {"Choose the trajectory…", toOpen, "Choose the trajectory"};
    return state;
  }
  if (isPlain && !toOpen.runs) return state;

  if (showEarly) showEarly(input, false);
  if (!isExperiment && !toOpen.guessesNothing && hasSamples) {
    experiment = experimentFor(state.viewing, experiment);
  } else if (!isExperiment && !toOpen.guessesNothing && state.viewing.spec.domain == Domain::frequency) {
    experiment = experimentFor(state.viewing, experiment);
    state.display->content.arrangement = Arrangement::explore;
    state.caption = "This data is taken for k-space, and shown beside its image. " + state.caption;
    state.offer = {"Treat it as an image", {{source}, toOpen.experiment, true, toOpen.engines}};
  }
  state.mode = WindowMode::experiment;
  state.request = {experiment, {input, load_kernel(experiment)}};
  load_step_operands(experiment, state.request.operands);
  if (!experiment.steps.empty() && experiment.steps.back().takes_samples())
    state.display->content.arrangement = Arrangement::explore;
  add_engines(state.request, toOpen.engines);
  return state;
}

/// Among three or more results, the only one in float64 may well be meant as the reference.
void offerReference(DocumentState& state, OpenRequest toOpen) {
  const std::vector<Result> results = resultsOf(state.request);
  const auto isPrecise = [](const Result& result) { return stored_format(result.values) == float64_format; };
  if (results.size() < 3 || results.size() != toOpen.sources.size() || !state.captures.empty() ||
      !state.request.operands.input.empty() || std::ranges::count_if(results, isPrecise) != 1)
    return;
  const auto precise = toOpen.sources.begin() + (std::ranges::find_if(results, isPrecise) - results.begin());
  toOpen.reference = *precise;
  toOpen.sources.erase(precise);
  state.caption = short_name(toOpen.reference) +
                  " is the only one in float64, so it can tell which of the others is wrong.";
  state.offer = {"Use it as the reference", toOpen};
}

void offerCentring(DocumentState& state) {
  const ArrayRequest& request = state.request;
  const auto kspace = judgesFiles(request) ? std::nullopt : apparent_kspace(request.operands.input);
  if (!kspace || !kspace->centered || request.experiment.centered) return;
  state.caption = "This input looks like k-space with zero frequency in the middle.";
  const Experiment inverse{.operation = Operation::ifft, .axes = kspace->axes, .centered = true};
  state.offer = {"Use it as centred k-space", {{request.experiment.input}, inverse, true, state.engines}};
}

}  // namespace

std::vector<std::string> withPartsJoined(const std::vector<std::string>& sources) {
  std::vector<std::string> joined;
  for (const std::string& source : sources) {
    const auto imaginary = std::ranges::find_if(
        sources, [&](const std::string& other) { return namesImaginaryPartOf(source, other); });
    if (imaginary != sources.end()) {
      joined.push_back(with_item(source, "imag=" + *imaginary));
    } else if (std::ranges::none_of(
                   sources, [&](const std::string& real) { return namesImaginaryPartOf(real, source); })) {
      joined.push_back(source);
    }
  }
  return joined;
}

DocumentState loadSides(const std::vector<std::string>& sources, const Experiment& experiment,
                        const std::string& reference) {
  DocumentState state{.request = load_arrays({given_sources(sources), experiment, {reference}})};
  ArrayRequest& request = state.request;

  std::vector<std::string> names;
  for (const std::string& source : sources) {
    if (is_capture(source)) {
      state.captures.push_back(source);
    } else {
      state.files.insert(source);
    }
    names.push_back(short_name(source));
  }
  if (state.captures.empty() && state.files.size() < sources.size())
    state.caption = "⚠ One file was chosen twice, so it is compared with itself.";
  state.title = listed(names);
  state.operandsAreStored = !state.captures.empty();
  state.compares = sources.size() > 1 || judgesFiles(request) || request.operands.input.empty();
  state.mode = state.compares ? WindowMode::compare : WindowMode::experiment;
  if (request.sides.size() == 1 && !request.operands.input.empty())
    request.sides.insert(request.sides.begin(), judgesFiles(request) ? "reference" : "fftw");
  return state;
}

DocumentState load(const OpenRequest& toOpen, const ShowEarly& showEarly) {
  const std::vector<std::string> sources =
      toOpen.guessesNothing ? toOpen.sources : withPartsJoined(toOpen.sources);
  DocumentState state;
  Experiment experiment = toOpen.experiment;
  if (!toOpen.guessesNothing) experiment.operation = Operation::unknown;
  // The command line takes a lone source for the input, and a capture is none.
  if (sources.size() == 1 && experiment.input == sources.front() && toOpen.reference.empty())
    experiment = {.operation = Operation::unknown};
  const Request asked{given_sources(sources), experiment, {toOpen.reference}, toOpen.accepted};
  if (kind_of(asked) != Comparison::Kind::arrays) {
    state.mode = WindowMode::compare;
    openSeries(state, asked);
    showMultipliers(state);
  } else if (sources.size() == 1 && toOpen.reference.empty() && !is_capture(sources.front())) {
    state = loadInput(toOpen, sources.front(), showEarly);
    state.title = short_name(sources.front());
  } else {
    state = loadSides(sources, experiment, toOpen.reference);
    if (!toOpen.guessesNothing && state.captures.empty() && state.request.operands.input.empty())
      state = griddedPair(resultsOf(state.request), toOpen).value_or(state);
    if (state.files.size() > 2 && state.files.size() <= mostMeasured &&
        state.request.operands.input.empty() && toOpen.reference.empty())
      state.display->content.arrangement = Arrangement::measure;
  }
  if (toOpen.reference.empty() && sources == toOpen.sources) offerReference(state, toOpen);
  if (sources.size() == 1 && toOpen.sources.size() == 2) {
    state.caption = "By their names, these two files are the real and imaginary parts of one array.";
    state.offer = {"Compare them instead", {toOpen.sources, {.operation = Operation::unknown}, true}};
  }
  state.request.executions = toOpen.executions;
  if (!toOpen.accepted.empty()) state.request.accepted = toOpen.accepted;
  state.engines = toOpen.engines;
  return state;
}

void setInput(DocumentState& state, const std::string& source) {
  const ArrayRequest before = state.request;
  Experiment& experiment = state.request.experiment;
  const Array input = load_array(source);
  if (!input.empty() && !before.operands.input.empty() && !judgesFiles(before)) {
    if (input.is_complex() != before.operands.input.is_complex()) experiment.transform.reset();
    Viewing fresh;
    view(fresh, source, input);
    if (input.rank() != before.operands.input.rank() || transformsChannels(experiment, fresh.spec)) {
      experiment.axes = experimentFor(fresh).axes;
      experiment.padded.clear();
      experiment.lengths.clear();
    }
  }
  experiment.input = source;
  state.request.operands.input = input;
  state.request.reference = {};
  std::erase_if(experiment.edits, [](const Edit& edit) { return !edit.within.empty(); });
  state.operandsAreStored = false;
  state.example.clear();
  if (!state.compares) state.title = short_name(source);
  state.caption.clear();
  state.offer.reset();
  dropOutdatedRuns(state, before);
  offerCentring(state);
}

void setReference(DocumentState& state, const std::string& source) {
  state.caption.clear();
  state.offer.reset();
  if (state.series) {
    Request asked = *state.series->request;
    asked.reference = {source};
    return openSeries(state, asked);
  }
  ArrayRequest& request = state.request;
  request.reference = load_reference(source);
  if (source.empty()) return;
  std::erase_if(request.sides, is_live);
  request.operands = {};
  request.experiment.input.clear();
}

void dropOutdatedRuns(DocumentState& next, const ArrayRequest& before) {
  ArrayRequest& request = next.request;
  const bool same = request.experiment == before.experiment &&
                    request.operands.input.storage() == before.operands.input.storage();
  if (same || std::ranges::none_of(request.sides, isRecorded)) return;
  std::erase_if(request.sides, isRecorded);
  if (request.sides.empty() ||
      (request.sides.size() == 1 && source_of(request.sides.front()) == reference_engine))
    request.sides = {"fftw"};
  if (request.sides.size() == 1) request.sides.emplace_back(std::string(reference_engine));
  request.obstacle.clear();
  request.left_out.clear();
  request.notes.clear();
  next.captures.clear();
  next.caption = fmt::format(
      "The recorded run belongs to the earlier settings, so {} now run here in its place. Undo brings it "
      "back.",
      titleOfSides(request));
}

ArrayRequest keepingAllStages(ArrayRequest request) {
  request.keeps_stages = request.with_permuted = true;
  return request;
}

bool judgesFiles(const ArrayRequest& request) {
  return std::ranges::any_of(
      request.sides, [](const Side& side) { return std::holds_alternative<Run>(side) && !isRecorded(side); });
}

QString openChoiceLabel(const ArrayRequest& request) {
  return judgesFiles(request) ? QObject::tr("Inferred") : QObject::tr("Automatic");
}

}  // namespace fftscope::ui
