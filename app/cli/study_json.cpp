#include "app/cli/commands.hpp"
#include "core/analysis/wording.hpp"
#include "core/series/series_wording.hpp"

namespace fftscope::cli {
namespace {

/// NaN and Inf are printed as null.
void add_metrics(Json& json, const std::optional<Assessment>& assessment) {
  json["relative_l2"] = assessment ? Json(assessment->difference.relative_l2()) : Json();
  json["max_abs"] = assessment ? Json(assessment->difference.error.peak) : Json();
  json["limit"] = assessment ? Json(assessment->worst_limit) : Json();
  json["excess"] = assessment ? Json(assessment->excess) : Json();
}

Json stage_json(const Study& study, const StageResult& result) {
  Json json{{"name", name_of(result.stage)}, {"verdict", name_of(result.verdict)}};
  add_metrics(json, result.pair.assessment);
  json["engines"] = Json::array();
  for (std::size_t run = 0; run < study.runs.size(); ++run) {
    const SideResult& side = result.sides[run];
    Json entry{{"name", study.runs[run].engine},
               {"verdict", side.verdict ? Json(name_of(*side.verdict)) : Json()},
               {"group", side.group},
               {"lapses", Json::array()}};
    add_metrics(entry, side.assessment);
    for (const Lapse& lapse : side.lapses)
      entry["lapses"].push_back(
          {{"kind", name_of(lapse.kind)}, {"execution", lapse.execution}, {"count", lapse.count}});
    json["engines"].push_back(entry);
  }
  return json;
}

Json side_at_fault(const Study& study) {
  const auto wrong = study.at_fault();
  if (wrong.empty() || !study.has_reference() || study.runs.size() > 2) return {};
  return wrong.size() == 2 ? "both" : (wrong.front() == 0 ? "a" : "b");
}

}  // namespace

int status_of(Verdict verdict) { return passes(verdict) ? 0 : (verdict == Verdict::mismatch ? 1 : 3); }

Json timings_json(const Timings& timings) {
  return {{"plan", timings.plan},
          {"upload", timings.upload},
          {"execute", timings.execute},
          {"download", timings.download}};
}

Json study_json(const Study& study) {
  Json json{{"verdict", name_of(study.verdict)}, {"message", headline(study) + " " + explanation(study)}};
  add_metrics(json, study.deciding() != nullptr ? study.deciding()->pair.assessment : std::nullopt);
  json["at_fault"] = side_at_fault(study);
  json["wrong"] = study.at_fault();
  json["odd_one_out"] = study.odd_one_out() ? Json(*study.odd_one_out()) : Json();
  json["first_mismatch"] = study.first_mismatch() ? Json(name_of(*study.first_mismatch())) : Json();
  json["causes"] = json["engines"] = json["stages"] = Json::array();
  json["notes"] = study.notes;
  json["assumed"] = study.assumed;
  json["accepted"] = Json::array();
  for (const Cause& cause : study.accepted) {
    if (std::count(json["accepted"].begin(), json["accepted"].end(), cause.name) == 0)
      json["accepted"].push_back(cause.name);
  }
  json["nearly"] = names_of(study.nearly);
  for (const Cause& cause : study.causes) {
    json["causes"].push_back({{"name", cause.name},
                              {"detail", cause.detail},
                              {"advice", cause.advice},
                              {"residual", cause.residual ? Json(*cause.residual) : Json()}});
  }
  for (const Run& run : study.runs) {
    json["engines"].push_back({{"name", run.engine},
                               {"label", run.title()},
                               {"timings", timings_json(run.timings)},
                               {"provenance", run.provenance},
                               {"error", run.error.empty() ? Json() : Json(run.error)}});
  }
  for (const StageResult& result : study.stages) json["stages"].push_back(stage_json(study, result));
  if (!study.drift.limits.empty())
    json["drift"] = {{"relative_l2", study.drift.errors}, {"limit", study.drift.limits}};
  return json;
}

void add_timeline(Json& json, const Timeline& timeline) {
  json["growth"] = name_of(timeline.growth);
  json["first_jump"] = timeline.growth == Growth::jump ? Json(timeline.steps[timeline.grown].name) : Json();
  Json& steps = json["steps"] = Json::array();
  for (const StepResult& step : timeline.steps) {
    steps.push_back({{"name", step.name},
                     {"quantity", step.quantity},
                     {"verdict", name_of(step.verdict)},
                     {"relative_l2", step.measure.difference},
                     {"limit", step.limit()},
                     {"errors", step.measure.errors},
                     {"absent", step.absent},
                     {"unreadable", step.measure.complaint.empty() ? Json() : Json(step.measure.complaint)}});
  }
}

Json series_json(const SeriesStudy& series) {
  const Timeline& timeline = series.timeline;
  Json json = study_json(series.study);
  json["verdict"] = name_of(timeline.verdict);
  json["message"] = headline(series) + " " + explanation(series);
  json["first_mismatch"] =
      timeline.verdict == Verdict::mismatch ? Json(timeline.deciding_step().name) : Json();
  for (const std::string& note : timeline.notes) json["notes"].push_back(note);
  Json files = Json::array();
  Json unmatched = Json::array();
  for (const StepResult& step : timeline.steps) {
    if (step.absent.empty()) {
      files.push_back({{"name", step.name},
                       {"verdict", name_of(step.verdict)},
                       {"relative_l2", step.measure.difference}});
    } else {
      unmatched.push_back(step.name);
    }
  }
  json["files"] = std::move(files);
  json["unmatched"] = std::move(unmatched);
  add_timeline(json, timeline);
  return json;
}

}  // namespace fftscope::cli
