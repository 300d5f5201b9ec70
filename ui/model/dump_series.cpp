#include "ui/model/dump_series.hpp"

#include "core/io/source.hpp"
#include "core/record/recording_file.hpp"
#include "core/record/recording_pair.hpp"
#include "core/record/source_kind.hpp"
#include "ui/model/opening.hpp"

namespace fftscope::ui {
namespace {

DumpSeriesPtr judgedRecordings(const DumpFolders& sources) {
  Lab lab;
  const auto first = std::make_shared<const Recording>(read_recording(sources.sides.front()));
  DumpSeries result{.folders = sources, .isRecorded = true};
  if (sources.sides.size() == 1) {
    result.series = series_of_calls(first);
    result.study = study_recording(lab, *first);
  } else {
    const auto second = std::make_shared<const Recording>(read_recording(sources.sides.back()));
    result.series = series_of_pair(first, second, sources.accepted);
    result.study = study_pair(lab, first, second, sources.accepted).series;
  }
  if (result.series.steps.empty())
    throw InputError(result.study.summary->explanation + " So there is nothing to show.");
  return std::make_shared<const DumpSeries>(std::move(result));
}

}  // namespace

DumpSeriesPtr DumpSeries::judged(DumpFolders folders, Series listed, const DumpSeries* earlier,
                                 const std::stop_token& stop) {
  Lab lab;
  const Timeline none;
  const bool isSame = earlier != nullptr && earlier->folders == folders;
  SeriesStudy study = study_series(lab, listed, stop, {}, isSame ? earlier->timeline() : none);
  return std::make_shared<const DumpSeries>(
      DumpSeries{std::move(folders), std::move(listed), std::move(study)});
}

std::size_t DumpSeries::placeOf(const std::string& name) const {
  const auto found = std::ranges::find(series.steps, name, &Series::Step::name);
  const auto place = static_cast<std::size_t>(found - series.steps.begin());
  return found != series.steps.end() && timeline().steps[place].measure.complaint.empty()
             ? place
             : timeline().deciding;
}

void openFolders(Opening& opening, const DumpFolders& folders, const std::string& step) {
  opening.series = kind_of_sources(folders.sides, folders.reference, false) == SourceKind::recordings
                       ? judgedRecordings(folders)
                       : DumpSeries::judged(folders, series_of_dumps(folders), opening.series.get());
  std::vector<std::string> names;
  std::ranges::transform(folders.sides, std::back_inserter(names), short_name);
  opening.title = listed(names);
  opening.compares = true;
  opening.stamps.clear();
  loadStep(opening, opening.series->placeOf(step));
}

void loadStep(Opening& opening, std::size_t step) {
  opening.request = step_request(opening.series->series, opening.series->timeline().steps.at(step));
  opening.step = step;
  opening.files.clear();
  if (!opening.series->isRecorded) opening.stamps.clear();
  std::vector<Side>& sides = opening.request.sides;
  for (const Side& side : sides) {
    if (const Run& run = std::get<Run>(side); run.origin == Run::Origin::file && !opening.series->isRecorded)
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
  request.precedent = {};
  request.faults.clear();
}

}  // namespace fftscope::ui
