#include "core/record/lockstep/lockstep.hpp"
#include "core/record/program.hpp"
#include "core/record/recording.hpp"
#include "core/report/outcome.hpp"
#include "core/report/step_wording.hpp"
#include "core/report/wording.hpp"
#include "core/run/steps/chain.hpp"

namespace fftscope {
namespace {

OrderedJson null_if_empty(const std::string& text) {
  return text.empty() ? OrderedJson() : OrderedJson(text);
}

/// NaN and Inf are printed as null.
void add_assessment(OrderedJson& json, const std::optional<Assessment>& assessment) {
  json["relative_l2"] = assessment ? OrderedJson(assessment->difference.relative_l2()) : OrderedJson();
  json["max_abs"] = assessment ? OrderedJson(assessment->difference.error.peak) : OrderedJson();
  json["limit"] = assessment ? OrderedJson(assessment->worst_limit) : OrderedJson();
  json["excess"] = assessment ? OrderedJson(assessment->excess) : OrderedJson();
}

OrderedJson stage_json(const Comparison& comparison, const StageResult& result) {
  OrderedJson json{{"name", name_of(result.stage)}, {"verdict", name_of(result.verdict())}};
  add_assessment(json, reported_assessment(comparison, result));
  json["engines"] = OrderedJson::array();
  for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
    const SideResult& side = result.sides[run];
    OrderedJson entry{{"name", comparison.runs[run].engine},
                      {"verdict", side.is_present ? OrderedJson(name_of(*side.verdict())) : OrderedJson()},
                      {"group", side.group},
                      {"lapses", OrderedJson::array()}};
    add_assessment(entry, side.assessment);
    for (const RepeatFailure& failure : side.repeat_failures)
      entry["lapses"].push_back(
          {{"kind", name_of(failure.kind)}, {"execution", failure.execution}, {"count", failure.count}});
    json["engines"].push_back(entry);
  }
  return json;
}

OrderedJson side_at_fault(const Comparison& comparison) {
  const auto wrong = comparison.at_fault();
  if (wrong.empty() || !comparison.has_reference() || comparison.runs.size() > 2) return {};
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
                     {"limit", step.measure.limit},
                     {"errors", step.measure.errors},
                     {"absent", step.absent},
                     {"unreadable", null_if_empty(step.measure.complaint)}});
  }
}

OrderedJson comparison_json(const Comparison& comparison) {
  OrderedJson json{{"verdict", name_of(comparison.verdict())},
                   {"message", sentences({headline(comparison), explanation(comparison)})}};
  add_assessment(json, comparison.deciding() != nullptr
                           ? reported_assessment(comparison, *comparison.deciding())
                           : std::nullopt);
  json["limits_from"] = name_of(comparison.limits().source);
  json["left_out"] = comparison.all_left_out();
  json["at_fault"] = side_at_fault(comparison);
  json["wrong"] = comparison.at_fault();
  json["odd_one_out"] = comparison.odd_one_out() ? OrderedJson(*comparison.odd_one_out()) : OrderedJson();
  json["first_mismatch"] =
      comparison.first_mismatch() ? OrderedJson(name_of(*comparison.first_mismatch())) : OrderedJson();
  json["causes"] = json["engines"] = json["stages"] = OrderedJson::array();
  json["notes"] = comparison.notes;
  for (const std::string& note : comparison.timeline.notes) json["notes"].push_back(note);
  json["assumed"] = comparison.assumed;
  json["accepted"] = OrderedJson::array();
  for (const Cause& cause : comparison.accepted) {
    if (std::count(json["accepted"].begin(), json["accepted"].end(), cause.name) == 0)
      json["accepted"].push_back(cause.name);
  }
  json["nearly"] = names_of(comparison.nearly);
  for (const Cause& cause : comparison.causes) {
    json["causes"].push_back({{"name", cause.name},
                              {"detail", cause.detail},
                              {"advice", cause.advice},
                              {"residual", cause.residual ? OrderedJson(*cause.residual) : OrderedJson()}});
  }
  for (const Run& run : comparison.runs) {
    json["engines"].push_back({{"name", run.engine},
                               {"label", run.title()},
                               {"timings", timings_json(run.timings)},
                               {"provenance", run.provenance},
                               {"error", null_if_empty(run.error)}});
  }
  for (const StageResult& result : comparison.stages)
    json["stages"].push_back(stage_json(comparison, result));
  return json;
}

void add_rounds(OrderedJson& json, const Comparison& comparison) {
  std::vector<std::vector<double>> errors(comparison.runs.size());
  std::vector<double> bounds;
  for (const StepResult& round : comparison.timeline.steps) {
    for (std::size_t run = 0; run < errors.size(); ++run) errors[run].push_back(round.measure.errors[run]);
    bounds.push_back(round.measure.limit);
  }
  json["drift"] = {{"relative_l2", errors}, {"limit", bounds}};
  add_timeline(json, comparison.timeline);
}

void add_experiment_steps(OrderedJson& json, const Comparison& comparison) {
  const Part& part = comparison.steps->chain->parts[comparison.steps->part];
  const bool has_failed = !passes(comparison.timeline.worst);
  json["step"] = has_failed ? OrderedJson(part.step + 1) : OrderedJson();
  json["part"] = has_failed && !part.name.empty() ? OrderedJson(part.name) : OrderedJson();
  json["final_difference"] = final_difference(comparison);
  add_timeline(json, comparison.timeline);
}

void add_dumps(OrderedJson& json, const Timeline& timeline) {
  json["first_mismatch"] =
      timeline.worst == Verdict::mismatch ? OrderedJson(timeline.deciding_step().name) : OrderedJson();
  json["files"] = json["unmatched"] = OrderedJson::array();
  for (const StepResult& step : timeline.steps) {
    if (step.absent.empty()) {
      json["files"].push_back({{"name", step.name},
                               {"verdict", name_of(step.verdict)},
                               {"relative_l2", step.measure.difference}});
    } else {
      json["unmatched"].push_back(step.name);
    }
  }
  add_timeline(json, timeline);
}

/// A program's failure is an error, unless a mismatch was found: that verdict then stands.
void add_program_failure(Outcome& outcome, const std::string& failure, bool is_wrong) {
  if (is_wrong && !failure.empty()) outcome.text += "\n" + failure + "\n";
  if (!is_wrong) outcome.error = failure;
}

void add_lockstep(Outcome& outcome, const Lockstep& lockstep) {
  OrderedJson& json = outcome.json;
  const bool is_wrong = lockstep.verdict == Verdict::mismatch;
  const bool is_located = lockstep.where != Lockstep::Where::nowhere;
  json["call"] = is_wrong && lockstep.call > 0 ? OrderedJson(lockstep.call) : OrderedJson();
  json["caller"] = null_if_empty(is_wrong ? lockstep.callers[1][1] : "");
  json["where"] = null_if_empty(is_located ? name_of(lockstep.where) : "");
  json["agreed"] = lockstep.agreed;
  json["callers"] = OrderedJson();
  for (int side = 0; side < 2 && is_located; ++side) {
    const auto& [from, to] = lockstep.callers.at(side);
    json["callers"][side == 0 ? "a" : "b"] = OrderedJson::array({null_if_empty(from), null_if_empty(to)});
  }
  json["unjudged"] = lockstep.unjudged;
  json["program_status"] = lockstep.program_status;
  add_program_failure(outcome, sentences({lockstep.failure, lockstep.last_words}), is_wrong);
}

void add_calls(Outcome& outcome, const Comparison& comparison) {
  OrderedJson& json = outcome.json;
  const CallFindings& calls = comparison.calls;
  json["at_fault"] = json["first_mismatch"] = OrderedJson();
  json["calls"] = calls.count;
  if (calls.lockstep) return add_lockstep(outcome, *calls.lockstep);
  if (calls.recordings.size() == 2) {
    json["call"] = calls.call ? OrderedJson(*calls.call) : OrderedJson();
    json["where"] = calls.call ? OrderedJson(calls.is_in_transform ? "transform" : "program") : OrderedJson();
    json["growth"] = name_of(comparison.timeline.growth);
    return;
  }
  const Recording& recording = *calls.recordings.front();
  const bool is_wrong = recording.verdict == Verdict::mismatch;
  json["call"] = is_wrong ? OrderedJson(recording.deciding->number) : OrderedJson();
  json["caller"] = is_wrong ? OrderedJson(recording.sites[recording.deciding->site].place) : OrderedJson();
  json["stack"] = is_wrong ? OrderedJson(recording.sites[recording.deciding->site].stack) : OrderedJson();
  json["unjudged"] = recording.unjudged();
  json["program_status"] = recording.program_status;
  add_program_failure(outcome, failure_text(recording.program_status), is_wrong);
}

}  // namespace

int status_of(Verdict verdict) { return passes(verdict) ? 0 : (verdict == Verdict::mismatch ? 1 : 3); }

OrderedJson timings_json(const Timings& timings) {
  return {{"plan", timings.plan},
          {"upload", timings.upload},
          {"execute", timings.execute},
          {"download", timings.download}};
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

Outcome outcome_of(const Comparison& comparison) {
  Outcome outcome{comparison_text(comparison), comparison_json(comparison), status_of(comparison.verdict()),
                  comparison.error()};
  if (is_fleet_check(comparison)) add_fleet(outcome.json, fleet_of(comparison));
  if (comparison.steps) {
    add_experiment_steps(outcome.json, comparison);
  } else if (comparison.kind == Comparison::Kind::arrays && !comparison.timeline.steps.empty()) {
    add_rounds(outcome.json, comparison);
  }
  if (comparison.kind == Comparison::Kind::folders) add_dumps(outcome.json, comparison.timeline);
  if (comparison.kind == Comparison::Kind::recordings) add_calls(outcome, comparison);
  if (comparison.request && comparison.request->fit)
    add_metrics(comparison, *comparison.request->fit, outcome);
  return outcome;
}

}  // namespace fftscope
