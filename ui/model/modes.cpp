#include "ui/model/modes.hpp"

#include "core/analysis/requests.hpp"
#include "core/io/load.hpp"

namespace fftscope::ui {
namespace {

/// An opening for the other of Compare and Experiment, with nothing in its request yet.
Opening siblingOf(const Opening& opening) {
  return {.compares = !opening.compares && !opening.request.sides.empty(),
          .viewing = opening.viewing,
          .title = short_name(opening.viewing.source),
          .engines = opening.engines,
          .stamps = opening.stamps};
}

void park(Opening& opening, Opening next) {
  Opening left = std::move(opening);
  left.parked = nullptr;
  next.display = left.display;
  next.parked = left.request.sides.empty() ? nullptr : std::make_shared<const Opening>(std::move(left));
  opening = std::move(next);
}

bool isFromAFile(const Opening& opening) {
  if (opening.request.sides.empty()) return true;
  return opening.compares ? opening.files.contains(opening.viewing.source) : !opening.operandsAreStored;
}

Opening experimentOn(const Opening& opening) {
  Opening next = siblingOf(opening);
  const Viewing& viewing = opening.viewing;
  next.compares = false;
  next.example = opening.example;
  next.operandsAreStored = !isFromAFile(opening);
  next.request = {experimentFor(viewing), {dataWithRoles(viewing)}};
  add_engines(next.request, next.engines);
  return next;
}

}  // namespace

std::vector<Result> resultsOf(const Request& request) {
  std::vector<Result> results;
  for (const Side& side : request.sides) {
    const Run* run = std::get_if<Run>(&side);
    if (run != nullptr && run->stages.contains(Stage::output) && results.size() < mostMeasured)
      results.push_back({run->engine, run->title(), run->stages.at(Stage::output).values});
  }
  return results;
}

std::string titleOfSides(const Request& request) {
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
  Meaning meaning = viewing.data.meaning();
  meaning.roles.clear();
  for (const AxisChoice& axis : viewing.spec.axes) meaning.roles.push_back(axis.role);
  if (std::ranges::count(meaning.roles, AxisRole::none) == std::ssize(meaning.roles)) meaning.roles.clear();
  return viewing.data.with_meaning(meaning);
}

void followRequest(Opening& opening) {
  const Request& request = opening.request;
  Viewing& viewing = opening.viewing;
  const std::vector<Result> results = resultsOf(request);
  if (viewing.result >= results.size()) viewing.result = 0;
  if (!results.empty() && (opening.compares || request.operands.input.empty())) {
    view(viewing, results[viewing.result].source, results[viewing.result].values);
  } else if (!request.operands.input.empty()) {
    view(viewing, request.experiment.input, request.operands.input);
  }
}

bool hasComparison(const Opening& opening) { return opening.compares || opening.parked; }

void switchMode(Opening& opening, WindowMode mode) {
  const bool isReady = mode == WindowMode::view ||
                       (!opening.request.sides.empty() && opening.compares == (mode == WindowMode::compare));
  if (!isReady) {
    const bool resumes = opening.parked && (mode == WindowMode::compare ||
                                            opening.parked->viewing.source == opening.viewing.source);
    park(opening, resumes ? *opening.parked : experimentOn(opening));
  }
  if (!opening.example.empty()) opening.caption.clear();
  opening.mode = mode;
}

void addResults(Opening& opening, const std::vector<std::string>& sources) {
  if (hasComparison(opening)) {
    switchMode(opening, WindowMode::compare);
  } else {
    Opening next = siblingOf(opening);
    next.mode = WindowMode::compare;
    next.compares = true;
    next.request = {.experiment = {.operation = Operation::unknown},
                    .sides = {file_run(opening.viewing.source, opening.viewing.data)}};
    if (isFromAFile(opening)) next.files = {opening.viewing.source};
    park(opening, std::move(next));
  }
  for (const std::string& source : withPartsJoined(sources)) {
    opening.request.sides.emplace_back(file_run(source, load_array(source)));
    opening.files.insert(source);
  }
  opening.title = titleOfSides(opening.request);
}

Experiment experimentFor(const Viewing& viewing, Experiment experiment) {
  const ViewSpec& spec = viewing.spec;
  experiment.input = viewing.source;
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
