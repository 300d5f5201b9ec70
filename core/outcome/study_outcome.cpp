#include "core/analysis/wording.hpp"
#include "core/outcome/outcome.hpp"
#include "core/series/series_wording.hpp"

namespace fftscope {
namespace {

/// NaN and Inf are printed as null.
void add_assessment(OrderedJson& json, const std::optional<Assessment>& assessment) {
  json["relative_l2"] = assessment ? OrderedJson(assessment->difference.relative_l2()) : OrderedJson();
  json["max_abs"] = assessment ? OrderedJson(assessment->difference.error.peak) : OrderedJson();
  json["limit"] = assessment ? OrderedJson(assessment->worst_limit) : OrderedJson();
  json["excess"] = assessment ? OrderedJson(assessment->excess) : OrderedJson();
}

OrderedJson stage_json(const Study& study, const StageResult& result) {
  OrderedJson json{{"name", name_of(result.stage)}, {"verdict", name_of(result.verdict)}};
  add_assessment(json, result.pair.assessment);
  json["engines"] = OrderedJson::array();
  for (std::size_t run = 0; run < study.runs.size(); ++run) {
    const SideResult& side = result.sides[run];
    OrderedJson entry{{"name", study.runs[run].engine},
                      {"verdict", side.verdict ? OrderedJson(name_of(*side.verdict)) : OrderedJson()},
                      {"group", side.group},
                      {"lapses", OrderedJson::array()}};
    add_assessment(entry, side.assessment);
    for (const Lapse& lapse : side.lapses)
      entry["lapses"].push_back(
          {{"kind", name_of(lapse.kind)}, {"execution", lapse.execution}, {"count", lapse.count}});
    json["engines"].push_back(entry);
  }
  return json;
}

OrderedJson side_at_fault(const Study& study) {
  const auto wrong = study.at_fault();
  if (wrong.empty() || !study.has_reference() || study.runs.size() > 2) return {};
  return wrong.size() == 2 ? "both" : (wrong.front() == 0 ? "a" : "b");
}

void add_timeline(OrderedJson& json, const Timeline& timeline) {
  json["growth"] = name_of(timeline.growth);
  json["first_jump"] =
      timeline.growth == Growth::jump ? OrderedJson(timeline.steps[timeline.growth_end].name) : OrderedJson();
  OrderedJson& steps = json["steps"] = OrderedJson::array();
  for (const StepResult& step : timeline.steps) {
    steps.push_back({{"name", step.name},
                     {"quantity", step.quantity},
                     {"verdict", name_of(step.verdict)},
                     {"relative_l2", step.measure.difference},
                     {"limit", step.limit()},
                     {"errors", step.measure.errors},
                     {"absent", step.absent},
                     {"unreadable",
                      step.measure.complaint.empty() ? OrderedJson() : OrderedJson(step.measure.complaint)}});
  }
}

}  // namespace

int status_of(Verdict verdict) { return passes(verdict) ? 0 : (verdict == Verdict::mismatch ? 1 : 3); }

OrderedJson timings_json(const Timings& timings) {
  return {{"plan", timings.plan},
          {"upload", timings.upload},
          {"execute", timings.execute},
          {"download", timings.download}};
}

OrderedJson study_json(const Study& study) {
  OrderedJson json{{"verdict", name_of(study.verdict)},
                   {"message", headline(study) + " " + explanation(study)}};
  add_assessment(json, study.deciding() != nullptr ? study.deciding()->pair.assessment : std::nullopt);
  json["at_fault"] = side_at_fault(study);
  json["wrong"] = study.at_fault();
  json["odd_one_out"] = study.odd_one_out() ? OrderedJson(*study.odd_one_out()) : OrderedJson();
  json["first_mismatch"] =
      study.first_mismatch() ? OrderedJson(name_of(*study.first_mismatch())) : OrderedJson();
  json["causes"] = json["engines"] = json["stages"] = OrderedJson::array();
  json["notes"] = study.notes;
  json["assumed"] = study.assumed;
  json["accepted"] = OrderedJson::array();
  for (const Cause& cause : study.accepted) {
    if (std::count(json["accepted"].begin(), json["accepted"].end(), cause.name) == 0)
      json["accepted"].push_back(cause.name);
  }
  json["nearly"] = names_of(study.nearly);
  for (const Cause& cause : study.causes) {
    json["causes"].push_back({{"name", cause.name},
                              {"detail", cause.detail},
                              {"advice", cause.advice},
                              {"residual", cause.residual ? OrderedJson(*cause.residual) : OrderedJson()}});
  }
  for (const Run& run : study.runs) {
    json["engines"].push_back({{"name", run.engine},
                               {"label", run.title()},
                               {"timings", timings_json(run.timings)},
                               {"provenance", run.provenance},
                               {"error", run.error.empty() ? OrderedJson() : OrderedJson(run.error)}});
  }
  for (const StageResult& result : study.stages) json["stages"].push_back(stage_json(study, result));
  if (!study.drift.limits.empty())
    json["drift"] = {{"relative_l2", study.drift.errors}, {"limit", study.drift.limits}};
  return json;
}

void add_fleet(OrderedJson& json, const Fleet& fleet) {
  OrderedJson& groups = json["fleet"] = OrderedJson::array();
  for (const Fleet::Group& group : fleet.groups) {
    groups.push_back({{"engines", group.engines},
                      {"verdict", group.verdict ? OrderedJson(name_of(*group.verdict)) : OrderedJson()},
                      {"bits", group.result == 0 ? OrderedJson() : OrderedJson(group.result)},
                      {"device", group.device},
                      {"remark", group.remark}});
  }
  json["odd_ones_out"] = fleet.odd_ones_out();
}

Outcome outcome_of(const Study& study) {
  Outcome outcome{study_text(study), study_json(study), status_of(study.verdict), study.error()};
  if (is_fleet_check(study)) add_fleet(outcome.json, fleet_of(study));
  if (!study.drift.limits.empty()) {
    const Timeline timeline = timeline_of_rounds(study);
    if (const std::string growth = growth_text(timeline); !growth.empty())
      outcome.text.insert(outcome.text.find('\n'), " " + growth);
    add_timeline(outcome.json, timeline);
  }
  return outcome;
}

Outcome outcome_of(const SeriesStudy& dumps) {
  const Timeline& timeline = dumps.timeline;
  OrderedJson json = study_json(dumps.study);
  json["verdict"] = name_of(timeline.verdict);
  json["message"] = headline(dumps) + " " + explanation(dumps);
  json["first_mismatch"] =
      timeline.verdict == Verdict::mismatch ? OrderedJson(timeline.deciding_step().name) : OrderedJson();
  for (const std::string& note : timeline.notes) json["notes"].push_back(note);
  OrderedJson files = OrderedJson::array();
  OrderedJson unmatched = OrderedJson::array();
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
  return {series_text(dumps), std::move(json), status_of(timeline.verdict)};
}

}  // namespace fftscope
