#include "core/outcome/outcome.hpp"
#include "core/record/program.hpp"
#include "core/series/series_wording.hpp"

namespace fftscope {
namespace {

/// The verdict of a series whose steps are calls.
Outcome outcome_of_calls(const SeriesStudy& series) {
  const Summary& summary = *series.summary;
  Outcome outcome{findings_text(series), study_json(series.study), status_of(summary.verdict)};
  outcome.json["verdict"] = name_of(summary.verdict);
  outcome.json["message"] = summary.headline + " " + summary.explanation;
  outcome.json["at_fault"] = outcome.json["first_mismatch"] = OrderedJson();
  for (const std::string& note : series.timeline.notes) outcome.json["notes"].push_back(note);
  return outcome;
}

}  // namespace

Outcome outcome_of(const Recording& recording, const SeriesStudy& calls) {
  Outcome outcome = outcome_of_calls(calls);
  const bool is_wrong = recording.verdict == Verdict::mismatch;
  outcome.json["calls"] = recording.call_count;
  outcome.json["call"] = is_wrong ? OrderedJson(recording.deciding->number) : OrderedJson();
  outcome.json["caller"] =
      is_wrong ? OrderedJson(recording.sites[recording.deciding->site].place) : OrderedJson();
  outcome.json["unjudged"] = recording.unjudged();
  outcome.json["program_status"] = recording.program_status;
  const std::string failure = failure_text(recording.program_status);
  if (is_wrong && !failure.empty()) outcome.text += "\n" + failure + "\n";
  if (!is_wrong) outcome.error = failure;
  return outcome;
}

Outcome outcome_of(const RecordingComparison& comparison) {
  Outcome outcome = outcome_of_calls(comparison.series);
  outcome.json["calls"] = comparison.series.timeline.steps.size() / 2;
  outcome.json["call"] = comparison.call ? OrderedJson(*comparison.call) : OrderedJson();
  outcome.json["where"] =
      comparison.call ? OrderedJson(comparison.is_in_transform ? "transform" : "program") : OrderedJson();
  outcome.json["growth"] = name_of(comparison.series.timeline.growth);
  return outcome;
}

Outcome outcome_of(const MeasuredSpread& spread, const std::string& result) {
  const std::string message = spread_text(spread);
  Outcome outcome{message + "\n",
                  {{"message", message},
                   {"runs", spread.runs},
                   {"reproducible", spread.is_reproducible},
                   {"usable", is_usable(spread)}},
                  status_of(is_usable(spread) ? Verdict::rounding : Verdict::inconclusive)};
  for (const auto& [name, step] : spread.steps)
    outcome.json["results"].push_back(
        {{"name", name.empty() ? result : name}, {"relative_l2", step.relative_l2}});
  return outcome;
}

}  // namespace fftscope
