#include "core/series/series_study.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/array/error.hpp"
#include "core/series/precedents.hpp"
#include "core/series/spread_limits.hpp"

namespace fftscope {
namespace {

/// Steps up to this size are measured side by side. A larger one keeps every thread busy by itself.
constexpr Index small_step_bytes = Index{16} << 20;
/// How many doubtful steps are searched for a cause that would make them a mismatch.
constexpr int most_searches = 20;

void take_sizes(StepMeasure& measure, const Assessment& assessment, const Limits& limits) {
  const Difference& difference = assessment.difference;
  measure.separation = {assessment.excess, difference, element_count(limits.members.shape())};
  measure.excess = assessment.excess;
  double l2 = 0;
  for (const Limit& member : limits.each) l2 = std::hypot(l2, member.l2);
  measure.limit =
      std::isnormal(measure.excess) ? difference.relative_l2() / measure.excess : l2 / difference.a.l2;
}

StepMeasure measure_of(const Study& study) {
  StepMeasure measure{.verdict = study.verdict};
  const StageResult* result = study.deciding();
  if (result == nullptr) return measure;
  measure.awaits_course = result->doubt == Doubt::gradual_growth;
  measure.has_grown_limits = result->yardstick.has_value();
  if (!study.accepted.empty() && study.undone) {
    const auto& [expected, actual, limits] = *study.undone;
    const Assessment left = assess(expected, actual, limits, Standing::peer);
    measure.difference = left.difference.relative_l2();
    take_sizes(measure, left, limits);
    return measure;
  }
  if (result->pair.assessment) measure.difference = result->pair.assessment->difference.relative_l2();
  for (const SideResult& side : result->sides) {
    if (study.has_reference())
      measure.errors.push_back(side.assessment ? side.assessment->difference.relative_l2() : NAN);
    if (side.assessment && !(side.assessment->excess <= measure.excess))
      take_sizes(measure, *side.assessment,
                 study.has_reference() ? result->reference_limits : result->pair.limits);
  }
  return measure;
}

StepMeasure measured(Lab& lab, const Series& series, const Series::Step& step, const std::stop_token& stop) {
  Request request;
  try {
    request = series.estimate ? series.estimate(step) : series.load(step);
  } catch (const InputError& error) {
    return {.complaint = error.what()};
  }
  request.precedent = {Course::gradual};
  const auto measure_request = [&] {
    Study study = run_study(lab, request, stop);
    if (!request.accepted.empty()) diagnose_study(lab, study, stop);
    return measure_of(study);
  };
  StepMeasure measure = measure_request();
  // An error that the sides share would hide a jump between them.
  if (request.sides.size() > 1 && !std::exchange(request.reference, {}).values.empty())
    measure.separation = measure_request().separation;
  return measure;
}

void measure_steps(Lab& lab, const Series& series, Timeline& timeline, const Timeline& earlier,
                   const std::stop_token& stop, const StudyObserver& observer) {
  std::map<std::string_view, const StepResult*> known;
  for (const StepResult& step : earlier.steps) known[step.name] = &step;
  std::vector<StepResult*> waiting;
  for (StepResult& step : timeline.steps) {
    const auto before = known.find(step.name);
    if (before != known.end() && static_cast<const Series::Step&>(*before->second) == step) {
      step.measure = before->second->measure;
    } else if (step.absent.empty()) {
      waiting.push_back(&step);
    }
  }
  const bool are_small =
      std::ranges::all_of(waiting, [](const StepResult* step) { return step->bytes <= small_step_bytes; });
  const Index batch = are_small ? Index{16} * thread_count() : 1;
  for (Index first = 0; first < std::ssize(waiting); first += batch) {
    observer.status(fmt::format("Measuring {} {} of {}", series.noun, first + 1, waiting.size()));
    parallel_for(std::min(batch, std::ssize(waiting) - first), 1, [&](Index offset, Index /*end*/) {
      throw_if_stopped(stop);
      StepResult& step = *waiting[first + offset];
      step.measure = measured(lab, series, step, stop);
    });
  }
}

/// The verdict that a step's figures and its course give. Nothing if its arrays must be looked at again.
std::optional<Verdict> verdict_from_figures(const StepResult& step) {
  const StepMeasure& measure = step.measure;
  const Course course = step.precedent.course;
  const bool is_settled =
      measure.verdict == Verdict::mismatch ? course == Course::carried : course != Course::jump;
  if (!measure.awaits_course) return is_settled ? std::optional(measure.verdict) : std::nullopt;
  if (measure.excess <= step.allowance() && course != Course::jump) return Verdict::rounding;
  if (course == Course::gradual) return Verdict::inconclusive;
  return course == Course::carried ? std::optional(Verdict::mismatch) : std::nullopt;
}

Study looked_at(Lab& lab, const Series& series, StepResult& step, const std::stop_token& stop) {
  Study study = run_study(lab, step_request(series, step), stop);
  const bool may_hide_a_jump =
      step.precedent.course == Course::jump && !study.reference.values.empty() && study.runs.size() > 1;
  if (study.verdict == Verdict::mismatch || !may_hide_a_jump) return study;
  step.sets_reference_aside = true;
  Study alone = run_study(lab, step_request(series, step), stop);
  step.sets_reference_aside = alone.verdict == Verdict::mismatch;
  return step.sets_reference_aside ? alone : study;
}

/// The usual advice for an unknown cause is to compare folders of dumps.
void point_to_the_step_before(const Timeline& timeline, Study& study) {
  const std::string& name = timeline.deciding_step().name;
  const std::string stretch =
      timeline.deciding > 0
          ? fmt::format("between {} and {}", timeline.steps[timeline.deciding - 1].name, name)
          : "before " + name;
  for (Cause& cause : study.causes) {
    if (cause.kind == CauseKind::unknown)
      cause.advice = sentences({cause.advice != cause.kind.advice ? cause.advice : "",
                                fmt::format("Look at what the programs do {}.", stretch)});
  }
}

/// With no whole step, the first that could not be read says why.
void refuse_if_unreadable(const Timeline& timeline) {
  if (std::ranges::any_of(timeline.steps, &StepResult::is_whole)) return;
  for (const StepResult& step : timeline.steps) {
    if (!step.measure.complaint.empty()) throw InputError(step.measure.complaint);
  }
}

}  // namespace

Request step_request(const Series& series, const StepResult& step) {
  Request request = series.load(step);
  request.precedent = step.precedent;
  request.precedent.is_step = true;
  if (step.sets_reference_aside) {
    request.reference = {};
    request.notes.emplace_back("The reference is too far from both sides here to tell which one is wrong.");
  }
  return request;
}

SeriesStudy study_series(Lab& lab, const Series& series, const std::stop_token& stop,
                         const StudyObserver& observer, const Timeline& earlier) {
  Timeline timeline{.sides = series.sides, .noun = series.noun, .notes = series.notes};
  for (const Series::Step& step : series.steps) timeline.steps.push_back({step});
  measure_steps(lab, series, timeline, earlier, stop, observer);
  refuse_if_unreadable(timeline);

  Precedents precedents(timeline);
  std::optional<Study> first_mismatch;
  int searches = 0;
  for (std::size_t place = 0; place < timeline.steps.size(); ++place) {
    StepResult& step = timeline.steps[place];
    if (!step.is_whole()) continue;
    step.precedent = precedents.of(place);
    if (step.spread)
      step.precedent = under_spread(step.precedent, step.measure.separation.excess, *step.spread);
    Doubt doubt = Doubt::none;
    if (const auto verdict = verdict_from_figures(step)) {
      step.verdict = *verdict;
    } else {
      observer.status("Looking at " + step.name);
      Study study = looked_at(lab, series, step, stop);
      const bool is_worth_a_search = study.verdict == Verdict::mismatch || ++searches <= most_searches;
      if ((!first_mismatch && is_worth_a_search) || !study.acceptable.empty())
        diagnose_study(lab, study, stop);
      step.verdict = study.verdict;
      if (study.deciding() != nullptr) doubt = study.deciding()->doubt;
      if (!first_mismatch && study.verdict == Verdict::mismatch) first_mismatch = std::move(study);
    }
    precedents.note(place, doubt);
  }
  conclude(timeline);
  if (first_mismatch) point_to_the_step_before(timeline, *first_mismatch);
  if (first_mismatch) return {std::move(timeline), std::move(*first_mismatch)};
  Study study = run_study(lab, step_request(series, timeline.deciding_step()), stop);
  diagnose_study(lab, study, stop);
  return {std::move(timeline), std::move(study)};
}

}  // namespace fftscope
