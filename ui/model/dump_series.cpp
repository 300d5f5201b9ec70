#include "ui/model/dump_series.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/compare/compare.hpp"
#include "core/formats/source.hpp"
#include "core/record/lockstep/lockstep.hpp"
#include "core/report/wording.hpp"
#include "ui/model/document_state.hpp"
#include "ui/model/scene.hpp"

namespace fftscope::ui {
namespace {

bool isSameRequest(const Request& a, const Request& b) {
  return a.sources() == b.sources() && a.reference.name == b.reference.name && a.stated == b.stated &&
         a.accepted == b.accepted;
}

}  // namespace

SeriesPtr judgedSeries(const Request& request, const SeriesPtr& earlier, const std::stop_token& stop) {
  EnginePool pool;
  const Timeline none;
  const bool isSame = earlier && isSameRequest(*earlier->request, request);
  auto series =
      std::make_shared<const Comparison>(compare(pool, request, stop, {}, isSame ? earlier->timeline : none));
  if (series->timeline.steps.empty())
    throw InputError(explanation(*series) + " So there is nothing to show.");
  return series;
}

std::size_t placeOf(const Timeline& timeline, const std::string& name) {
  const auto found = std::ranges::find(timeline.steps, name, &Step::name);
  return found != timeline.steps.end() && found->measure.complaint.empty() ? found - timeline.steps.begin()
                                                                           : timeline.deciding;
}

void openSeries(DocumentState& state, const Request& request, const std::string& step) {
  state.series = judgedSeries(request, state.series);
  std::vector<std::string> names;
  std::ranges::transform(request.sources(), std::back_inserter(names), short_name);
  state.title = listed(names);
  for (const auto& recording : state.series->calls.recordings) {
    if (recording->program_status != 0)
      state.caption = fmt::format(
          "The program was stopped or failed, with status {}. The verdict is only about the calls that it "
          "had made.",
          recording->program_status);
  }
  state.compares = true;
  state.stamps.clear();
  loadStep(state, placeOf(state.series->timeline, step));
}

void loadStep(DocumentState& state, std::size_t step) {
  const Timeline& timeline = state.series->timeline;
  const bool areFiles = state.series->kind == Comparison::Kind::folders;
  state.request = timeline.request_for(timeline.steps.at(step));
  state.step = step;
  state.files.clear();
  if (areFiles) state.stamps.clear();
  std::vector<Side>& sides = state.request.sides;
  for (const Side& side : sides) {
    if (const Run& run = std::get<Run>(side); run.origin == Run::Origin::file && areFiles)
      state.files.insert(run.engine);
  }
  state.operandsAreStored = !state.request.operands.input.empty();
  if (sides.size() == 1 && state.operandsAreStored) sides.insert(sides.begin(), "reference");
}

void showMultipliers(DocumentState& state) {
  const Lockstep* lockstep = state.series->calls.lockstep.get();
  if (lockstep == nullptr || lockstep->multipliers[0].empty()) return;
  loadStep(state, placeOf(state.series->timeline, std::string(multipliers_step)));
  const auto& [a, b] = lockstep->multipliers;
  if (a.shape() != b.shape()) return;
  // Where two explain the difference about equally, the magnitude is the easier to read.
  std::map<Component, double> squares;
  for (Index i = 0; i < a.size(); ++i) {
    const Complex difference = b[i] - a[i];
    if (!std::isfinite(std::norm(difference))) continue;
    squares[Component::real] += std::norm(difference.real());
    squares[Component::imaginary] += std::norm(difference.imag());
    squares[Component::magnitude] += 2 * std::norm(modulus(b[i]) - modulus(a[i]));
  }
  const auto most = std::ranges::max_element(squares, {}, [](const auto& entry) { return entry.second; });
  if (most != squares.end()) state.display->content.components = onlyComponent(most->first);
}

void leaveSeriesIfChanged(DocumentState& next, const ArrayRequest& before) {
  ArrayRequest& request = next.request;
  if (std::ranges::equal(request.sides, before.sides, {}, source_of, source_of) &&
      request.experiment.input == before.experiment.input)
    return;
  next.series = nullptr;
  request.history.reset();
  request.left_out.clear();
  request.obstacle.clear();
  request.faults.clear();
}

}  // namespace fftscope::ui
