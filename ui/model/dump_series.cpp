#include "ui/model/dump_series.hpp"

#include "core/analysis/compare.hpp"
#include "core/analysis/wording.hpp"
#include "core/array/error.hpp"
#include "core/io/source.hpp"
#include "ui/model/opening.hpp"

namespace fftscope::ui {
namespace {

bool isSameQuestion(const CompareRequest& a, const CompareRequest& b) {
  return a.sources() == b.sources() && a.reference.name == b.reference.name && a.stated == b.stated &&
         a.accepted == b.accepted;
}

}  // namespace

SeriesPtr judgedSeries(const CompareRequest& request, const SeriesPtr& earlier, const std::stop_token& stop) {
  Lab lab;
  const Timeline none;
  const bool isSame = earlier && isSameQuestion(*earlier->request, request);
  auto series =
      std::make_shared<const Study>(compare(lab, request, stop, {}, isSame ? earlier->timeline : none));
  if (series->timeline.steps.empty())
    throw InputError(explanation(*series) + " So there is nothing to show.");
  return series;
}

std::size_t placeOf(const Timeline& timeline, const std::string& name) {
  const auto found = std::ranges::find(timeline.steps, name, &Step::name);
  return found != timeline.steps.end() && found->measure.complaint.empty() ? found - timeline.steps.begin()
                                                                           : timeline.deciding;
}

void openSeries(Opening& opening, const CompareRequest& request, const std::string& step) {
  opening.series = judgedSeries(request, opening.series);
  std::vector<std::string> names;
  std::ranges::transform(request.sources(), std::back_inserter(names), short_name);
  opening.title = listed(names);
  opening.compares = true;
  opening.stamps.clear();
  loadStep(opening, placeOf(opening.series->timeline, step));
}

void loadStep(Opening& opening, std::size_t step) {
  const Timeline& timeline = opening.series->timeline;
  const bool areFiles = opening.series->kind == Study::Kind::folders;
  opening.request = timeline.request_for(timeline.steps.at(step));
  opening.step = step;
  opening.files.clear();
  if (areFiles) opening.stamps.clear();
  std::vector<Side>& sides = opening.request.sides;
  for (const Side& side : sides) {
    if (const Run& run = std::get<Run>(side); run.origin == Run::Origin::file && areFiles)
      opening.files.insert(run.engine);
  }
  opening.operandsAreStored = !opening.request.operands.input.empty();
  if (sides.size() == 1 && opening.operandsAreStored) sides.insert(sides.begin(), "reference");
}

void leaveSeriesIfChanged(Opening& next, const Request& before) {
  Request& request = next.request;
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
