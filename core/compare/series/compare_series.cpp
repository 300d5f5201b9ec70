#include "core/compare/series/compare_series.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/array/error.hpp"
#include "core/compare/series/history.hpp"

namespace fftscope {
namespace {

/// Steps up to this size are measured side by side. A larger one keeps every thread busy by itself.
constexpr Index small_step_bytes = Index{16} << 20;
/// How many doubtful steps are searched for a cause that would make them a mismatch.
constexpr int most_searches = 20;

StepMeasure measure_of(const Comparison& comparison) {
  StepMeasure measure{.verdict = comparison.verdict()};
  const StageResult* result = comparison.deciding();
  if (result == nullptr) return measure;
  measure.errors = result->reference_errors;
  const SideResult& side = result->deciding_side();
  const auto& assessment = side.what_remains();
  if (!assessment) return measure;

  const ErrorBounds& bounds = comparison.bounds_of(*result);
  measure.separation = {assessment->excess, assessment->difference, element_count(bounds.members.shape())};
  if (assessment->difference.one_sided > 0) return measure;
  if (const auto& between = side.after_accepting ? side.after_accepting : result->pair.assessment)
    measure.difference = between->difference.relative_l2();
  measure.limit = side.limits.pass_below * (std::isnormal(assessment->excess)
                                                ? assessment->difference.relative_l2() / assessment->excess
                                                : bounds.l2() / assessment->difference.a.l2);
  return measure;
}

StepMeasure measured(EnginePool& pool, const Timeline& timeline, const Step& step,
                     const std::stop_token& stop) {
  ArrayRequest request;
  try {
    request = timeline.load(step);
  } catch (const InputError& error) {
    return {.complaint = error.what()};
  }
  request.history = {.grew_gradually = true};
  const auto measure_request = [&] {
    Comparison comparison = run_comparison(pool, request, stop);
    if (!request.accepted.empty()) diagnose_comparison(comparison, stop);
    return measure_of(comparison);
  };
  StepMeasure measure = measure_request();
  // An error that the sides share would hide a jump between them.
  if (request.sides.size() > 1 && !std::exchange(request.reference, {}).values.empty())
    measure.separation = measure_request().separation;
  return measure;
}

void measure_steps(EnginePool& pool, Timeline& timeline, const Timeline& earlier, const std::stop_token& stop,
                   const ComparisonObserver& observer) {
  std::map<std::string_view, const StepResult*> known;
  for (const StepResult& step : earlier.steps) known[step.name] = &step;
  std::vector<StepResult*> waiting;
  for (StepResult& step : timeline.steps) {
    const auto before = known.find(step.name);
    if (before != known.end() && static_cast<const Step&>(*before->second) == step) {
      step.measure = before->second->measure;
    } else if (step.absent.empty()) {
      waiting.push_back(&step);
    }
  }
  const bool are_small =
      std::ranges::all_of(waiting, [](const StepResult* step) { return step->bytes <= small_step_bytes; });
  const Index batch = are_small ? Index{16} * thread_count() : 1;
  for (Index first = 0; first < std::ssize(waiting); first += batch) {
    observer.status(fmt::format("Measuring {} {} of {}", timeline.noun, first + 1, waiting.size()));
    parallel_for(std::min(batch, std::ssize(waiting) - first), 1, [&](Index offset, Index /*end*/) {
      throw_if_stopped(stop);
      StepResult& step = *waiting[first + offset];
      step.measure = measured(pool, timeline, step, stop);
    });
  }
}

/// Gives each step its verdict, from its figures where they suffice, and otherwise from its arrays.
void judge_steps(EnginePool& pool, Timeline& timeline, std::optional<Comparison>& first_mismatch,
                 const std::stop_token& stop, const ComparisonObserver& observer) {
  HistoryKeeper keeper(timeline);
  int searches = 0;
  for (std::size_t place = 0; place < timeline.steps.size(); ++place) {
    StepResult& step = timeline.steps[place];
    if (!step.is_whole()) continue;
    step.history = keeper.before(place);
    step.verdict = step.measure.verdict;
    const double excess = step.measure.separation.excess;
    const bool is_new =
        step.verdict == Verdict::mismatch ? !first_mismatch : excess > 1 && !step.history.grew_gradually;

    if (keeper.follows_a_mismatch(place)) {
      if (!passes(step.verdict))
        step.verdict =
            std::max(step.verdict, decide({excess}, {1, step.history.fail_above, LimitSource::history}, {}));
    } else if (is_new) {
      observer.status("Looking at " + step.name);
      Comparison comparison = run_comparison(pool, timeline.request_for(step), stop);
      const bool is_worth_a_search = comparison.verdict() == Verdict::mismatch || ++searches <= most_searches;
      if ((!first_mismatch && is_worth_a_search) || !comparison.acceptable.empty())
        diagnose_comparison(comparison, stop);
      step.verdict = comparison.verdict();
      if (!first_mismatch && step.verdict == Verdict::mismatch) first_mismatch = std::move(comparison);
    }
    keeper.note(place);
  }
}

/// The usual advice for an unknown cause is to compare folders of dumps, which this user has done already.
void point_to_the_step_before(const Timeline& timeline, Comparison& comparison) {
  const std::string& name = timeline.deciding_step().name;
  const std::string stretch =
      timeline.deciding > 0
          ? fmt::format("between {} and {}", timeline.steps[timeline.deciding - 1].name, name)
          : "before " + name;
  for (Cause& cause : comparison.causes) {
    if (cause.kind == CauseKind::unknown)
      cause.advice = sentences({cause.advice != cause.kind.advice ? cause.advice : "",
                                fmt::format("Look at what the programs do {}.", stretch)});
  }
}

/// If no step can be judged, throws the error of the first that could not be read.
void refuse_if_unreadable(const Timeline& timeline) {
  if (std::ranges::any_of(timeline.steps, &StepResult::is_whole)) return;
  for (const StepResult& step : timeline.steps) {
    if (!step.measure.complaint.empty()) throw InputError(step.measure.complaint);
  }
}

}  // namespace

Comparison compare_series(EnginePool& pool, Timeline timeline, const std::stop_token& stop,
                          const ComparisonObserver& observer, const Timeline& earlier) {
  measure_steps(pool, timeline, earlier, stop, observer);
  refuse_if_unreadable(timeline);
  std::optional<Comparison> comparison;
  judge_steps(pool, timeline, comparison, stop, observer);
  timeline.conclude();

  if (!comparison) {
    StepResult& step = timeline.steps[timeline.deciding];
    comparison = run_comparison(pool, timeline.request_for(step), stop);
    diagnose_comparison(*comparison, stop);
    // The search for a cause may have passed this step over.
    if (comparison->verdict() == Verdict::mismatch) step.verdict = timeline.worst = Verdict::mismatch;
  }
  point_to_the_step_before(timeline, *comparison);
  std::ranges::copy(timeline.gaps(), std::back_inserter(comparison->left_out));
  comparison->kind = Comparison::Kind::folders;
  comparison->timeline = std::move(timeline);
  return std::move(*comparison);
}

}  // namespace fftscope
