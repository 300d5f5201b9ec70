#include "core/compare/comparison_runner.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/compare/given_reference.hpp"
#include "core/compare/judge.hpp"
#include "core/compare/preparation.hpp"
#include "core/compare/printed_input.hpp"
#include "core/compare/run_notes.hpp"
#include "core/compare/side_place.hpp"
#include "core/engine/engine_name.hpp"
#include "core/engine/remote/remote_engines.hpp"
#include "core/run/stage_feed.hpp"

namespace fftscope {
namespace {

class ComparisonRunner {
 public:
  ComparisonRunner(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
                   const ComparisonObserver& observer)
      : pool_(pool),
        request_(request),
        stop_(stop),
        observer_(observer),
        comparison_(prepared_comparison(request)),
        stages_(stages_to_judge()) {}

  Comparison run() && {
    if (comparison_.problem) observer_.starting(*comparison_.problem);
    start();
    if (collects_first()) collect();
    if (request_.preview.empty()) {
      if (rounds() > 1) judge_earlier_rounds();
      for (const Stage stage : stages_) judge(stage);
    }
    for (StageSource& stage_source : stage_sources_) stage_source.finish(stop_);
    update_runs();
    if (request_.preview.empty()) conclude();
    return std::move(comparison_);
  }

 private:
  [[nodiscard]] int rounds() const {
    return comparison_.problem ? comparison_.problem->experiment.iterations : 1;
  }
  /// Whether all sides finish before any is judged, so that they can be shown before the reference has run.
  [[nodiscard]] bool collects_first() const {
    return (request_.keeps_stages && rounds() == 1) || !request_.preview.empty();
  }

  [[nodiscard]] std::set<Stage> stages_to_judge() const {
    if (!request_.preview.empty()) return {request_.preview.begin(), request_.preview.end()};
    if (rounds() > 1 || !request_.reference.values.empty()) return {Stage::output};
    const std::vector<Stage> computed =
        comparison_.problem ? comparison_.problem->stages() : std::vector<Stage>();
    std::set<Stage> stages;
    for (const Side& side : request_.sides) {
      const Run* run = std::get_if<Run>(&side);
      if (run == nullptr) return {computed.begin(), computed.end()};
      for (const auto& [stage, values] : run->stages) {
        if (!comparison_.problem || std::ranges::count(computed, stage) > 0) stages.insert(stage);
      }
    }
    return stages;
  }

  [[nodiscard]] EngineJob job_for(const std::string& engine) const {
    const bool is_reference = EngineName::parse(engine).kind == EngineName::Kind::reference;
    const bool previews = !request_.preview.empty();
    EngineJob job{engine,
                  std::make_shared<const Chain>(comparison_.problem),
                  pipeline_options(request_, engine),
                  {{0, stages_}}};
    // The status messages of an engine in another process are passed on by the thread that waits for it.
    if (place_of(engine) == Place::other_process) job.options.status = observer_.status;
    if (previews) job.options.reuse = Reuse::kernel_and_input;
    if (place_of(engine) != Place::host)
      job.lead = collects_first() ? static_cast<int>(Names<Stage>::values.size()) + 1 : 1;
    if (is_reference && !previews) job.bounds_for = comparison_.format;
    return job;
  }

  void start() {
    std::map<std::string, int> occurrences;
    for (const Side& side : request_.sides) {
      sides_by_place_.emplace(place_of(side), stage_sources_.size());
      if (const Run* run = std::get_if<Run>(&side)) {
        stage_sources_.emplace_back(*run);
        continue;
      }
      const EngineJob job = job_for(std::get<std::string>(side));
      stage_sources_.emplace_back(started_feed(pool_, job, occurrences[job.engine]++));
      if (job.bounds_for) reference_ = &stage_sources_.back();
    }
    if (!comparison_.problem || reference_ != nullptr || !request_.preview.empty()) return;
    const std::string name(reference_engine);
    reference_ = &own_reference_.emplace(pool_.worker(name), job_for(name));
  }

  void collect() {
    for (const auto& [place, side] : sides_by_place_) {
      if (place != Place::finished) {
        observer_.status("Running " + stage_sources_[side].run().engine);
        stage_sources_[side].finish(stop_);
        update_runs();
        if (request_.preview.empty()) observer_.partial(comparison_);
      }
      for (const auto& [stage, values] : stage_sources_[side].run().stages) offer(&values);
    }
    update_runs();
  }

  /// A finished run has only the last of several rounds.
  StageSides await_sides(Stage stage, bool is_last_round) {
    StageSides sides(stage_sources_.size());
    for (const auto& [place, side] : sides_by_place_) {
      // The reference has the processor while a GPU or another machine is still at work.
      if (place > Place::host && reference_ != nullptr) reference_->await(stage, stop_);
      if (place != Place::finished || is_last_round)
        offer(sides[side] = stage_sources_[side].await(stage, stop_));
    }
    return sides;
  }

  void offer(const StageValues* stage) const {
    if (stage != nullptr && sides_by_place_.contains(Place::other_process))
      offer_to_machines(*pool_.machines(), stage->values);
  }

  void update_runs() {
    comparison_.runs.clear();
    for (const StageSource& stage_source : stage_sources_) comparison_.runs.push_back(stage_source.run());
    name_runs(comparison_);
  }

  StageResult judged(Stage stage, const StageSides& sides) {
    if (!request_.reference.values.empty())
      return judge_by_given_reference(stage, sides, axes_of(sides), comparison_);
    const JudgingContext context(comparison_, axes_of(sides));
    if (reference_ == nullptr) return judge_by_agreement(stage, sides, context, comparison_.notes);
    const StageValues* exact = reference_->await(stage, stop_);
    if (exact == nullptr)
      throw EngineError("The reference could not be computed. " + reference_->run().error);
    StageResult result = judge_by_reference(stage, sides, exact->values, reference_->bounds(stage), context);
    // An engine computes from the very values that the reference does.
    const bool has_engine = std::ranges::any_of(request_.sides, is_live);
    return has_engine ? result : allowing_for_printed_input(std::move(result), sides, context);
  }

  [[nodiscard]] Axes axes_of(const StageSides& sides) const {
    const Array* widest = nullptr;
    for (const StageValues* side : sides) {
      if (side != nullptr && (widest == nullptr || side->values.rank() > widest->rank()))
        widest = &side->values;
    }
    return request_.experiment.axes.empty() && widest != nullptr ? widest->metadata().transformed
                                                                 : request_.experiment.axes;
  }

  void judge(Stage stage) {
    observer_.status("Judging the " + name_of(stage));
    const StageSides sides = await_sides(stage, true);
    const bool is_first_failure = std::ranges::all_of(comparison_.stages, passes, &StageResult::verdict);
    StageResult result = judged(stage, sides);
    if (rounds() > 1) note_round(result);
    // Accepted conventions may clear the first mismatch, and so leave a later one to be diagnosed.
    const bool is_first_mismatch = result.verdict() == Verdict::mismatch && !mismatched_;
    const bool is_needed =
        !passes(result.verdict()) && (is_first_failure || is_first_mismatch || !request_.accepted.empty());
    mismatched_ = mismatched_ || result.verdict() == Verdict::mismatch;
    if (!is_needed) result.reference = {};
    if (std::ranges::any_of(sides, std::identity())) comparison_.stages.push_back(std::move(result));
    if (own_reference_) own_reference_->drop(stage);
    if (is_needed || request_.keeps_stages || stage == Stage::output) return;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (sides[side] != nullptr) observer_.dropping(side, stage, *sides[side]);
      stage_sources_[side].drop(stage);
    }
  }

  void judge_earlier_rounds() {
    for (int round = 1; round < rounds(); ++round) {
      observer_.status(fmt::format("Round {} of {}", round, rounds()));
      note_round(judged(Stage::output, await_sides(Stage::output, false)));
      for (const auto& [place, side] : sides_by_place_) {
        if (place != Place::finished) stage_sources_[side].drop(Stage::output);
      }
      reference_->drop(Stage::output);
    }
  }

  void note_round(const StageResult& result) {
    const double bound = result.reference_bounds.l2();
    const auto relative_l2 = [](const std::optional<Assessment>& assessment) {
      return assessment ? assessment->difference.relative_l2() : NAN;
    };
    std::vector<StepResult>& rounds = comparison_.timeline.steps;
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
    for (const StageSource& stage_source : stage_sources_)
      failing_stages_.push_back(stage_source.run().stages);
  }

  /// With iterations, only the output is judged in every round, and what counts is the first that fails.
  void keep_deciding_round() {
    if (failing_round_) {
      comparison_.stages = {*failing_round_};
      for (std::size_t run = 0; run < comparison_.runs.size(); ++run)
        comparison_.runs[run].stages = failing_stages_[run];
    }
    for (std::size_t run = 0; run < comparison_.runs.size() && !comparison_.stages.empty(); ++run) {
      for (const auto& [stage, values] : comparison_.runs[run].stages) {
        SideResult& side = comparison_.stages.back().sides[run];
        if (values.repeat_failures.empty() || !side.repeat_failures.empty()) continue;
        side.repeat_failures = values.repeat_failures;
        side.findings.has_fault = side.awaits_diagnosis = true;
        for (RepeatFailure& failure : side.repeat_failures) failure.values = {};
      }
    }
  }

  void note_unfinished_runs() {
    for (std::size_t run = 0; run < comparison_.runs.size(); ++run) {
      if (!comparison_.runs[run].error.empty()) {
        comparison_.left_out.push_back(comparison_.names[run] + " stopped before it had finished.");
      } else if (!comparison_.stages.empty() && !comparison_.stages.back().sides[run].is_present &&
                 !failing_round_) {
        comparison_.left_out.push_back(
            fmt::format("{} has no {}.", comparison_.names[run], name_of(comparison_.stages.back().stage)));
      }
    }
  }

  void conclude() {
    if (rounds() > 1) {
      keep_deciding_round();
      comparison_.timeline.sides = comparison_.names;
      comparison_.timeline.noun = "round";
      comparison_.timeline.conclude();
    }
    note_unfinished_runs();
    note_environments(comparison_);
    const bool awaits_diagnosis =
        !comparison_.faults.empty() ||
        std::ranges::any_of(comparison_.stages, [&](const StageResult& result) {
          return std::ranges::any_of(result.sides, [&](const SideResult& side) {
            const bool may_have_wide_limits =
                side.limits.source == LimitSource::reference && !comparison_.history;
            return side.awaits_diagnosis || may_have_wide_limits ||
                   (side.differs() && !comparison_.acceptable.empty());
          });
        });
    comparison_.progress = awaits_diagnosis ? Comparison::Progress::judged : Comparison::Progress::diagnosed;
  }

  EnginePool& pool_;
  const ArrayRequest& request_;
  const std::stop_token& stop_;
  const ComparisonObserver& observer_;
  Comparison comparison_;
  std::set<Stage> stages_;
  std::deque<StageSource> stage_sources_;
  std::multimap<Place, std::size_t> sides_by_place_;
  std::optional<StageSource> own_reference_;
  /// The reference: one of the sides, or our own.
  StageSource* reference_ = nullptr;
  bool mismatched_ = false;
  std::optional<StageResult> failing_round_;
  std::vector<StageMap> failing_stages_;
};

}  // namespace

Comparison run_as_stated(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
                         const ComparisonObserver& observer) {
  return ComparisonRunner(pool, request, stop, observer).run();
}

}  // namespace fftscope
