#include "ui/model/modes.hpp"

#include "core/compare/request_loading.hpp"
#include "core/formats/load.hpp"

namespace fftscope::ui {
namespace {

/// A state for the other of Compare and Experiment, with nothing in its request yet.
DocumentState siblingOf(const DocumentState& state) {
  return {.compares = !state.compares && !state.request.sides.empty(),
          .viewing = state.viewing,
          .title = short_name(state.viewing.source),
          .engines = state.engines,
          .stamps = state.stamps};
}

/// Replaces `state` by `next`, and keeps it there for when the user switches back.
void park(DocumentState& state, DocumentState next) {
  DocumentState left = std::move(state);
  left.parked = nullptr;
  next.display = left.display;
  next.parked = left.request.sides.empty() ? nullptr : std::make_shared<const DocumentState>(std::move(left));
  state = std::move(next);
}

bool isFromAFile(const DocumentState& state) {
  if (state.request.sides.empty()) return true;
  return state.compares ? state.files.contains(state.viewing.source) : !state.operandsAreStored;
}

DocumentState experimentOn(const DocumentState& state) {
  DocumentState next = siblingOf(state);
  const Viewing& viewing = state.viewing;
  next.compares = false;
  next.example = state.example;
  next.operandsAreStored = !isFromAFile(state);
  next.request = {experimentFor(viewing), {dataWithRoles(viewing)}};
  add_engines(next.request, next.engines);
  return next;
}

}  // namespace

std::vector<Result> resultsOf(const ArrayRequest& request) {
  std::vector<Result> results;
  for (const Side& side : request.sides) {
    const Run* run = std::get_if<Run>(&side);
    if (run != nullptr && run->stages.contains(Stage::output) && results.size() < mostMeasured)
      results.push_back({run->engine, run->title(), run->stages.at(Stage::output).values});
  }
  return results;
}

std::string titleOfSides(const ArrayRequest& request) {
  std::vector<std::string> names;
  for (const Side& side : request.sides)
    names.push_back(is_live(side) ? source_of(side) : std::get<Run>(side).title());
  return listed(names);
}

void view(Viewing& viewing, const std::string& source, const Array& data) {
  if (data.shape() != viewing.data.shape() || viewing.spec.axes.empty()) {
    static_cast<FirstView&>(viewing) = data.empty() ? FirstView() : first_view(data);
  } else if (source != viewing.source) {
    viewing.spec.edits.clear();
  }
  viewing.source = source;
  viewing.data = data;
}

Array dataWithRoles(const Viewing& viewing) {
  ArrayMetadata metadata = viewing.data.metadata();
  metadata.roles.clear();
  for (const AxisChoice& axis : viewing.spec.axes) metadata.roles.push_back(axis.role);
  if (std::ranges::count(metadata.roles, AxisRole::none) == std::ssize(metadata.roles))
    metadata.roles.clear();
  return viewing.data.with_metadata(metadata);
}

void followRequest(DocumentState& state) {
  const ArrayRequest& request = state.request;
  Viewing& viewing = state.viewing;
  const std::vector<Result> results = resultsOf(request);
  if (viewing.result >= results.size()) viewing.result = 0;
  if (!results.empty() && (state.compares || request.operands.input.empty())) {
    view(viewing, results[viewing.result].source, results[viewing.result].values);
  } else if (!request.operands.input.empty()) {
    view(viewing, request.experiment.input, request.operands.input);
  }
}

bool showsMeasures(const DocumentState& state) {
  return state.mode == WindowMode::compare && state.display->content.arrangement == Arrangement::measure &&
         resultsOf(state.request).size() > 1;
}

bool showsVerdict(const DocumentState& state) {
  return state.mode != WindowMode::view && !showsMeasures(state);
}

bool hasComparison(const DocumentState& state) { return state.compares || state.parked; }

void switchMode(DocumentState& state, WindowMode mode) {
  const bool isReady = mode == WindowMode::view ||
                       (!state.request.sides.empty() && state.compares == (mode == WindowMode::compare));
  if (!isReady) {
    const bool resumes =
        state.parked && (mode == WindowMode::compare || state.parked->viewing.source == state.viewing.source);
    park(state, resumes ? *state.parked : experimentOn(state));
  }
  if (!state.example.empty()) state.caption.clear();
  state.mode = mode;
}

void addResults(DocumentState& state, const std::vector<std::string>& sources) {
  if (hasComparison(state)) {
    switchMode(state, WindowMode::compare);
  } else {
    DocumentState next = siblingOf(state);
    next.mode = WindowMode::compare;
    next.compares = true;
    next.request = {.experiment = {.operation = Operation::unknown},
                    .sides = {file_run(state.viewing.source, state.viewing.data)}};
    if (isFromAFile(state)) next.files = {state.viewing.source};
    park(state, std::move(next));
  }
  for (const std::string& source : withPartsJoined(sources)) {
    state.request.sides.emplace_back(file_run(source, load_array(source)));
    state.files.insert(source);
  }
  state.title = titleOfSides(state.request);
}

Experiment experimentFor(const Viewing& viewing, Experiment experiment) {
  const ViewSpec& spec = viewing.spec;
  experiment.input = viewing.source;
  if (viewing.data.metadata().trajectory) {
    experiment.steps = {{ExperimentStep::Kind::gridding}};
    return experiment;
  }
  const bool canEdit = spec.obstacle_to_editing().empty();
  Axes axes = spec.fourier_axes();
  if (!canEdit) {
    axes = all_axes(viewing.data.rank());
    std::erase_if(axes, [&](int axis) { return spec.axes[axis].use > AxisUse::vertical; });
  }
  if (experiment.axes.empty() && axes != last_axes(viewing.data.rank(), std::min(2, viewing.data.rank())))
    experiment.axes = axes;
  if (canEdit && spec.domain == Domain::frequency) {
    experiment.operation = Operation::ifft;
    experiment.centered = spec.centered;
  }
  if (!spec.edits.empty()) experiment.edits = spec.edits;
  if (std::ranges::count(spec.edits, Edit::Kind::partial_fourier, &Edit::kind) > 0)
    experiment.symmetry = Symmetry::free;
  return experiment;
}

}  // namespace fftscope::ui
