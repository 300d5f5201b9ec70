#include "core/analysis/study_runner.hpp"

#include <fmt/format.h>

#include "core/analysis/given_reference.hpp"
#include "core/analysis/judge.hpp"
#include "core/analysis/preparation.hpp"
#include "core/analysis/printed_input.hpp"
#include "core/analysis/remote_engines.hpp"
#include "core/analysis/run_notes.hpp"
#include "core/array/error.hpp"
#include "core/engine/engine_name.hpp"

namespace fftscope {
namespace {

/// Where a side is computed, in the order in which the sides are awaited. Host engines take turns while GPUs
/// run ahead, and another machine need not send what is here by then.
enum class Place { finished, host, gpu, other_machine };

Place place_of(const Side& side) {
  const auto* engine = std::get_if<std::string>(&side);
  if (engine == nullptr) return Place::finished;
  const EngineName name = EngineName::parse(*engine);
  if (!name.machine.empty()) return Place::other_machine;
  return name.kind == EngineName::Kind::cuda ? Place::gpu : Place::host;
}

class StudyRunner {
 public:
  StudyRunner(Lab& lab, const Request& request, const std::stop_token& stop, const StudyObserver& observer)
      : lab_(lab),
        request_(request),
        stop_(stop),
        observer_(observer),
        study_(prepared_study(request)),
        stages_(stages_to_judge()) {}

  Study run() && {
    start();
    if (collects_first()) collect();
    if (request_.preview.empty()) {
      if (rounds() > 1) judge_earlier_rounds();
      for (const Stage stage : stages_) judge(stage);
    }
    for (Supply& supply : supplies_) supply.finish(stop_);
    update_runs();
    if (request_.preview.empty()) conclude();
    return std::move(study_);
  }

 private:
  [[nodiscard]] int rounds() const { return study_.problem ? study_.problem->experiment.iterations : 1; }
  /// Then there is something to show before the reference has run.
  [[nodiscard]] bool collects_first() const {
    return (request_.keeps_stages && rounds() == 1) || !request_.preview.empty();
  }

  [[nodiscard]] std::set<Stage> stages_to_judge() const {
    if (!request_.preview.empty()) return {request_.preview.begin(), request_.preview.end()};
    if (rounds() > 1 || !request_.reference.values.empty()) return {Stage::output};
    const std::vector<Stage> computed = study_.problem ? study_.problem->stages() : std::vector<Stage>();
    std::set<Stage> stages;
    for (const Side& side : request_.sides) {
      const Run* run = std::get_if<Run>(&side);
      if (run == nullptr) return {computed.begin(), computed.end()};
      for (const auto& [stage, values] : run->stages) {
        if (!study_.problem || std::ranges::count(computed, stage) > 0) stages.insert(stage);
      }
    }
    return stages;
  }

  [[nodiscard]] EngineJob job_for(const std::string& engine) const {
    const bool is_reference = EngineName::parse(engine).kind == EngineName::Kind::reference;
    const bool previews = !request_.preview.empty();
    EngineJob job{engine,
                  study_.problem,
                  {.executions = previews || is_reference ? 1 : request_.executions,
                   .with_permuted = request_.with_permuted},
                  stages_};
    if (previews) job.options.reuse = Reuse::kernel_and_input;
    if (place_of(engine) != Place::host)
      job.lead = collects_first() ? static_cast<int>(Names<Stage>::values.size()) + 1 : 1;
    if (is_reference && !previews) job.limits_for = study_.format;
    return job;
  }

  void start() {
    std::map<std::string, int> occurrences;
    for (const Side& side : request_.sides) {
      turns_.emplace(place_of(side), supplies_.size());
      if (const Run* run = std::get_if<Run>(&side)) {
        supplies_.emplace_back(*run);
        continue;
      }
      const EngineJob job = job_for(std::get<std::string>(side));
      const int occurrence = occurrences[job.engine]++;
      supplies_.emplace_back(place_of(side) == Place::other_machine
                                 ? remote_feed(*lab_.machines(), job, occurrence)
                                 : local_feed(lab_.worker(job.engine, occurrence), job));
      if (job.limits_for) reference_ = &supplies_.back();
    }
    if (!study_.problem || reference_ != nullptr || !request_.preview.empty()) return;
    const std::string name(reference_engine);
    reference_ = &own_reference_.emplace(lab_.worker(name), job_for(name));
  }

  void collect() {
    for (const auto& [place, side] : turns_) {
      if (place != Place::finished) {
        observer_.status("Running " + supplies_[side].run().engine);
        supplies_[side].finish(stop_);
        update_runs();
        if (request_.preview.empty()) observer_.partial(study_);
      }
      for (const auto& [stage, values] : supplies_[side].run().stages) offer(&values);
    }
    update_runs();
  }

  /// A finished run has only the last of several rounds.
  StageSides await_sides(Stage stage, bool is_last_round) {
    StageSides sides(supplies_.size());
    for (const auto& [place, side] : turns_) {
      // The reference has the processor while a GPU or another machine is still at work.
      if (place > Place::host && reference_ != nullptr) reference_->await(stage, stop_);
      if (place != Place::finished || is_last_round) offer(sides[side] = supplies_[side].await(stage, stop_));
    }
    return sides;
  }

  void offer(const StageValues* stage) const {
    if (stage != nullptr && turns_.contains(Place::other_machine))
      offer_to_machines(*lab_.machines(), stage->values);
  }

  void update_runs() {
    study_.runs.clear();
    for (const Supply& supply : supplies_) study_.runs.push_back(supply.run());
    name_runs(study_);
  }

  StageResult judged(Stage stage, const StageSides& sides) {
    if (!request_.reference.values.empty())
      return judge_by_given_reference(stage, sides, axes_of(sides), study_);
    const Terms terms(study_, axes_of(sides));
    if (reference_ == nullptr) return judge_by_agreement(stage, sides, terms, study_.notes);
    const StageValues* exact = reference_->await(stage, stop_);
    if (exact == nullptr)
      throw EngineError("The reference could not be computed. " + reference_->run().error);
    StageResult result = judge_by_reference(stage, sides, exact->values, reference_->limits(stage), terms);
    // An engine computes from the very values that the reference does.
    const bool has_engine = std::ranges::any_of(request_.sides, is_live);
    return has_engine ? result : allowing_for_printed_input(std::move(result), sides, terms);
  }

  [[nodiscard]] Axes axes_of(const StageSides& sides) const {
    const Array* widest = nullptr;
    for (const StageValues* side : sides) {
      if (side != nullptr && (widest == nullptr || side->values.rank() > widest->rank()))
        widest = &side->values;
    }
    return request_.experiment.axes.empty() && widest != nullptr ? widest->meaning().transformed
                                                                 : request_.experiment.axes;
  }

  void judge(Stage stage) {
    observer_.status("Judging the " + name_of(stage));
    const StageSides sides = await_sides(stage, true);
    const bool is_first_failure = std::ranges::all_of(study_.stages, passes, &StageResult::verdict);
    StageResult result = judged(stage, sides);
    if (rounds() > 1) note_round(result);
    // Accepted conventions may clear the first mismatch, and so leave a later one to be diagnosed.
    const bool is_first_mismatch = result.verdict() == Verdict::mismatch && !mismatched_;
    const bool is_needed =
        !passes(result.verdict()) && (is_first_failure || is_first_mismatch || !request_.accepted.empty());
    mismatched_ = mismatched_ || result.verdict() == Verdict::mismatch;
    if (!is_needed) result.reference = {};
    if (std::ranges::any_of(sides, std::identity())) study_.stages.push_back(std::move(result));
    if (own_reference_) own_reference_->drop(stage);
    if (is_needed || request_.keeps_stages || stage == Stage::output) return;
    for (Supply& supply : supplies_) supply.drop(stage);
  }

  void judge_earlier_rounds() {
    for (int round = 1; round < rounds(); ++round) {
      observer_.status(fmt::format("Round {} of {}", round, rounds()));
      note_round(judged(Stage::output, await_sides(Stage::output, false)));
      for (const auto& [place, side] : turns_) {
        if (place != Place::finished) supplies_[side].drop(Stage::output);
      }
      reference_->drop(Stage::output);
    }
  }

  void note_round(const StageResult& result) {
    double bound = 0;
    for (const Limit& member : result.reference_limits.each) bound = std::hypot(bound, member.l2);
    const auto relative_l2 = [](const std::optional<Assessment>& assessment) {
      return assessment ? assessment->difference.relative_l2() : NAN;
    };
    std::vector<StepResult>& rounds = study_.timeline.steps;
    StepResult& round =
        rounds.emplace_back(StepResult{{.name = std::to_string(rounds.size() + 1), .quantity = "output"}});
    round.measure = {.verdict = result.verdict(),
                     .difference = relative_l2(result.pair.assessment),
                     .limit = bound / magnitude_of(result.reference).l2};
    for (const SideResult& side : result.sides) round.measure.errors.push_back(relative_l2(side.assessment));
    round.verdict = result.verdict();
    round.history.grew_gradually = round.verdict != Verdict::mismatch || failing_round_;
    if (round.history.grew_gradually) return;
    failing_round_ = result;
    for (const Supply& supply : supplies_) failing_stages_.push_back(supply.run().stages);
  }

  /// With iterations, only the output is judged in every round, and what counts is the first that fails.
  void keep_deciding_round() {
    if (failing_round_) {
      study_.stages = {*failing_round_};
      for (std::size_t run = 0; run < study_.runs.size(); ++run)
        study_.runs[run].stages = failing_stages_[run];
    }
    for (std::size_t run = 0; run < study_.runs.size() && !study_.stages.empty(); ++run) {
      for (const auto& [stage, values] : study_.runs[run].stages) {
        SideResult& side = study_.stages.back().sides[run];
        if (values.lapses.empty() || !side.lapses.empty()) continue;
        side.lapses = values.lapses;
        side.findings.has_fault = side.awaits_diagnosis = true;
        for (Lapse& lapse : side.lapses) lapse.values = {};
      }
    }
  }

  void note_unfinished_runs() {
    for (std::size_t run = 0; run < study_.runs.size(); ++run) {
      if (!study_.runs[run].error.empty()) {
        study_.left_out.push_back(study_.names[run] + " stopped before it had finished.");
      } else if (!study_.stages.empty() && !study_.stages.back().sides[run].is_present && !failing_round_) {
        study_.left_out.push_back(
            fmt::format("{} has no {}.", study_.names[run], name_of(study_.stages.back().stage)));
      }
    }
  }

  void conclude() {
    if (rounds() > 1) {
      keep_deciding_round();
      study_.timeline.sides = study_.names;
      study_.timeline.noun = "round";
      study_.timeline.conclude();
    }
    note_unfinished_runs();
    note_environments(study_);
    const bool awaits_diagnosis =
        !study_.faults.empty() || std::ranges::any_of(study_.stages, [&](const StageResult& result) {
          return std::ranges::any_of(result.sides, [&](const SideResult& side) {
            return side.awaits_diagnosis || (side.differs() && !study_.acceptable.empty());
          });
        });
    study_.progress = awaits_diagnosis ? Study::Progress::judged : Study::Progress::diagnosed;
  }

  Lab& lab_;
  const Request& request_;
  const std::stop_token& stop_;
  const StudyObserver& observer_;
  Study study_;
  std::set<Stage> stages_;
  std::deque<Supply> supplies_;
  std::multimap<Place, std::size_t> turns_;
  std::optional<Supply> own_reference_;
  /// The reference: one of the sides, or our own.
  Supply* reference_ = nullptr;
  bool mismatched_ = false;
  std::optional<StageResult> failing_round_;
  std::vector<std::map<Stage, StageValues>> failing_stages_;
};

}  // namespace

Study run_as_stated(Lab& lab, const Request& request, const std::stop_token& stop,
                    const StudyObserver& observer) {
  return StudyRunner(lab, request, stop, observer).run();
}

}  // namespace fftscope
