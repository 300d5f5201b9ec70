#include <set>

#include "core/array/error.hpp"
#include "core/compare/judge.hpp"
#include "core/compare/repeat_causes.hpp"
#include "core/compare/run_comparison.hpp"
#include "core/diagnosis/second_look.hpp"
#include "core/run/reference.hpp"

namespace fftscope {
namespace {

/// The pair as complex values, if both have a last axis of 2 that may hold their parts.
std::optional<Aligned> with_parts_joined(const Aligned& pair) {
  const auto has_parts_axis = [](const Array& values) {
    return !values.is_complex() && values.rank() > 1 && values.shape().back() == 2;
  };
  if (!has_parts_axis(pair.a) || !has_parts_axis(pair.b)) return std::nullopt;
  Axes axes = pair.axes;
  std::erase(axes, pair.a.rank() - 1);
  return align(as_complex_pairs(pair.a), as_complex_pairs(pair.b), axes);
}

/// Other ways to set the sides beside each other, where one has the shape of a half spectrum.
std::vector<Aligned> other_alignments(const Array& left, const Array& right, const Aligned& pair) {
  if (left.size() == right.size() || left.rank() != right.rank()) return {};
  // The longer one may be the half spectrum of a longer transform.
  if (pair.matched()) return {{left, right}};
  // A fault such as an fftshift can take the symmetry from the full one.
  std::vector<Aligned> others;
  const bool is_left_half = left.size() < right.size();
  for (const Axes& axes :
       half_spectrum_axes(is_left_half ? left : right, is_left_half ? right : left, pair.axes))
    others.push_back(with_half_mirrored(left, right, axes));
  return others;
}

/// Finds the causes for the failing sides of one stage.
class StageDiagnosis {
 public:
  StageDiagnosis(Comparison& comparison, StageResult& result, const std::stop_token& stop)
      : comparison_(comparison), result_(result), stop_(stop) {}

  void run() {
    if (!comparison_.has_reference()) distrust_a_faulty_majority();
    for (std::size_t run = 0; run < result_.sides.size(); ++run) {
      SideResult& side = result_.sides[run];
      const std::size_t earlier_causes = comparison_.causes.size();
      if (!side.repeat_failures.empty()) {
        const ErrorBounds& bounds = comparison_.bounds_of(result_);
        take_causes({repeat_causes(comparison_.names[run], side.repeat_failures, stage_of(run), bounds)});
      } else if (needs_diagnosis(side)) {
        const SideResult& twin = result_.sides[shares_one_fault() ? 0 : side.group];
        if (&twin == &side || !twin.repeat_failures.empty()) {
          take(run, diagnosis_of(run));
        } else {
          const auto own = side.assessment;
          static_cast<Judgement&>(side) = twin;
          side.assessment = own;
        }
      }
      for (Cause& cause : std::span(comparison_.causes).subspan(earlier_causes)) cause.run = run;
    }
  }

 private:
  [[nodiscard]] bool needs_diagnosis(const SideResult& side) const {
    // However its difference grew, a step of a series has its accepted conventions undone.
    return side.awaits_diagnosis ||
           (side.differs() && !comparison_.acceptable.empty() && comparison_.obstacle.empty());
  }

  [[nodiscard]] const StageValues& stage_of(std::size_t run) const {
    return comparison_.runs[run].stages.at(result_.stage);
  }

  /// Whether two results agree with each other, and not with the reference.
  [[nodiscard]] bool shares_one_fault() const {
    return comparison_.has_reference() && result_.sides.size() == 2 &&
           std::ranges::all_of(result_.sides, &SideResult::differs) && result_.pair.assessment &&
           result_.pair.assessment->agrees();
  }

  /// How many times the rounding of one transform a cause may leave.
  [[nodiscard]] double grown_rounding(const SideResult& side) const {
    if (comparison_.has_reference()) return 1;
    // Within a measured spread, only a cause that leaves far less than the spread can show.
    const double measured = side.findings.excess > side.limits.pass_below ? side.limits.pass_below : 1;
    return std::max(measured, comparison_.history ? comparison_.history->rounding_so_far : 1);
  }

  [[nodiscard]] Mismatch mismatch_of(const Aligned& pair, std::size_t run) const {
    const Peers peers =
        JudgingContext(comparison_, pair.a.rank() >= pair.b.rank() ? pair.axes : Axes()).peers;
    const auto steps = whole_number_storage(pair);
    return {.expected = pair.a,
            .actual = pair.b,
            .expected_name = comparison_.has_reference() ? std::string(reference_name)
                                                         : comparison_.names[result_.baseline],
            .actual_name = shares_one_fault() ? std::string(shared_name) : comparison_.names[run],
            .axes = peers.axes,
            .format = steps && !peers.format.has_fixed_step() ? coarser(peers.format, *steps) : peers.format,
            .keep = peers.keep,
            .rounds = peers.rounds * grown_rounding(result_.sides[run]),
            .tolerance = peers.tolerance,
            .accepted = comparison_.acceptable};
  }

  /// Describes what the second look found in sides that are within their bounds.
  [[nodiscard]] Diagnosis weak_fault_in(const Aligned& pair, const ErrorBounds& bounds,
                                        const Assessment& assessment, std::size_t run) const {
    Mismatch sides = mismatch_of(pair, run);
    sides.problem = comparison_.problem;
    sides.format = comparison_.format;
    const std::optional<Cause> cause = fault_in_weak_values(sides, bounds, assessment.difference);
    return cause ? Diagnosis{{*cause}} : Diagnosis();
  }

  [[nodiscard]] Diagnosis against_reference(std::size_t run) const {
    const Aligned pair = aligned_to_reference(result_.reference, stage_of(run).values);
    const SideResult& side = result_.sides[run];
    if (!side.differs())
      return weak_fault_in(pair, bounds_in(pair, result_.reference_bounds), *side.assessment, run);
    Mismatch mismatch = mismatch_of(pair, run);
    mismatch.axes = pair.axes;
    mismatch.bounds = bounds_in(pair, result_.reference_bounds);
    if (mismatch.format != comparison_.format)
      mismatch.bounds = mismatch.bounds->plus(step_allowance(mismatch.format, mismatch.bounds->members));
    mismatch.keep = mismatch.bounds->keep;
    if (comparison_.problem && comparison_.problem->experiment.iterations == 1 &&
        pair.a.shape() == result_.reference.shape())
      mismatch.problem = comparison_.problem;
    mismatch.stage = result_.stage;
    mismatch.may_have_more_steps = comparison_.computed() == nullptr || side.limits.fail_above > 1;
    Diagnosis diagnosis = diagnose(mismatch, stop_);
    for (Cause& cause : diagnosis.causes) {
      if (shares_one_fault() && cause.could_be_accepted)
        cause.advice =
            "The two agree with each other, so check first that the options describe what both programs do.";
    }
    return diagnosis;
  }

  [[nodiscard]] Diagnosis against_baseline(std::size_t run) const {
    const Array& left = stage_of(result_.baseline).values;
    const Array& right = stage_of(run).values;
    const Aligned pair = aligned_pair(result_, left, right);
    if (!result_.sides[run].differs()) {
      const auto [bounds, assessment] =
          assess_peers(pair.a, pair.b, JudgingContext(comparison_, pair.axes).peers);
      return weak_fault_in(pair, bounds, assessment, run);
    }
    // A region is worth reporting only in the arrays as they were aligned.
    const auto is_global = [](const Diagnosis& found) {
      return !found.is_unknown() &&
             std::ranges::none_of(found.causes, [](const Cause& cause) { return cause.region.has_value(); });
    };
    if (const auto joined = with_parts_joined(pair)) {
      if (Diagnosis found = diagnose(mismatch_of(*joined, run), stop_); is_global(found)) return found;
    }
    Diagnosis diagnosis = diagnose(mismatch_of(pair, run), stop_);
    if (!diagnosis.is_unknown()) return diagnosis;
    for (const Aligned& other : other_alignments(left, right, pair)) {
      if (Diagnosis found = diagnose(mismatch_of(other, run), stop_); is_global(found)) return found;
    }
    return diagnosis;
  }

  const Diagnosis& diagnosis_of(std::size_t run) {
    if (!diagnoses_.contains(run))
      diagnoses_[run] = comparison_.has_reference() ? against_reference(run) : against_baseline(run);
    return diagnoses_[run];
  }

  /// Sides that share a defect must not outvote the one that is free of it.
  void distrust_a_faulty_majority() {
    const auto is_defect_of_baseline = [](const Cause& cause) {
      return cause.is_in_expected && cause.kind.nature == CauseKind::Nature::defect;
    };
    const auto dissenter =
        std::ranges::find_if(result_.sides, std::bind_front(&StageDiagnosis::needs_diagnosis, this));
    if (result_.sides.size() < 3 || dissenter == result_.sides.end()) return;
    const auto run = static_cast<std::size_t>(dissenter - result_.sides.begin());
    if (std::ranges::none_of(diagnosis_of(run).causes, is_defect_of_baseline)) return;
    const StageSides sides = stage_sides(comparison_.runs, result_.stage);
    result_ = judge_by_agreement(result_.stage, sides, JudgingContext(comparison_, result_.pair.axes),
                                 comparison_.notes, run);
    comparison_.blame = Comparison::Blame::by_cause;
    diagnoses_.clear();
  }

  void take_causes(const Diagnosis& diagnosis) {
    comparison_.causes.insert(comparison_.causes.end(), diagnosis.causes.begin(), diagnosis.causes.end());
    if (!comparison_.undone) comparison_.undone = diagnosis.undone;
  }

  /// Judges what the accepted conventions leave, as if that were what the side had held.
  void accept(std::size_t run, const Diagnosis& diagnosis) {
    SideResult& side = result_.sides[run];
    comparison_.accepted.insert(comparison_.accepted.end(), diagnosis.accepted.begin(),
                                diagnosis.accepted.end());
    comparison_.undone = diagnosis.undone;
    const auto& [expected, actual, grown] = *diagnosis.undone;
    const ErrorBounds bounds = grown.scaled(1 / grown_rounding(side));
    const Aligned pair{expected, actual, bounds.members.count() > 1 ? bounds.members.axes() : Axes()};
    JudgingContext context(comparison_, pair.axes);
    context.limits = side.limits;
    Judgement left =
        judgement_of(pair, bounds, assess(expected, actual, bounds, ExpectedKind::peer), context);
    left.findings.are_equal = false;
    if (left.findings.has_proved_cause) take_causes(weak_fault_in(pair, bounds, *left.assessment, run));
    for (const Cause& convention : diagnosis.accepted) {
      if (!convention.unchecked.empty()) left.left_out.push_back(convention.unchecked);
    }
    left.after_accepting = std::exchange(left.assessment, side.assessment);
    // An undo passes over NaN, which no convention makes.
    const bool has_lone_nan = std::ranges::count(diagnosis.causes, CauseKind::non_finite, &Cause::kind) > 0;
    left.awaits_diagnosis = left.awaits_diagnosis || side.awaits_diagnosis || has_lone_nan;
    static_cast<Judgement&>(side) = std::move(left);
  }

  void take(std::size_t run, const Diagnosis& diagnosis) {
    SideResult& side = result_.sides[run];
    if (!diagnosis.accepted.empty()) accept(run, diagnosis);
    if (!side.awaits_diagnosis) return;
    if (!diagnosis.causes.empty() && !diagnosis.is_unknown()) side.findings.has_proved_cause = true;
    if (side.innocent_explanation.empty() && side.verdict() != Verdict::mismatch)
      side.innocent_explanation = diagnosis.innocent_explanation;
    if (comparison_.nearly.empty() && side.verdict() > Verdict::rounding)
      comparison_.nearly = diagnosis.nearly;

    if (side.verdict() == Verdict::mismatch) {
      take_causes(diagnosis);
      if (comparison_.causes.empty())
        comparison_.causes.push_back(
            cause_of(CauseKind::unknown, "No cause is known of what the accepted conventions leave."));
    } else if (side.verdict() == Verdict::inconclusive && diagnosis.is_unknown() &&
               diagnosis.causes.front().region) {
      comparison_.notes.push_back(diagnosis.causes.front().detail);
    }
  }

  Comparison& comparison_;
  StageResult& result_;
  const std::stop_token& stop_;
  std::map<std::size_t, Diagnosis> diagnoses_;
};

/// Whether the causes come from an inverse real transform of a spectrum that is not Hermitian. No library
/// promises any result for that, so none is wrong.
bool is_undefined_behaviour(const Comparison& comparison) {
  const auto may_come_from_it = [](const Cause& cause) {
    return cause.kind == CauseKind::non_hermitian || cause.kind == CauseKind::unknown;
  };
  const auto is_non_hermitian = [](const Cause& cause) { return cause.kind == CauseKind::non_hermitian; };
  if (comparison.causes.empty() || (comparison.has_reference() && !comparison.problem)) return false;
  return std::ranges::all_of(comparison.causes, is_non_hermitian) ||
         (comparison.problem && std::ranges::all_of(comparison.causes, may_come_from_it) &&
          non_hermitian_share(*comparison.problem) > 0);
}

/// The nearer side sets the limits of a given reference, so two sides that are both wrong would pass.
/// Rounding that a problem amplifies can look like a cause too, so a cause between them only forbids
/// the pass.
void question_wide_limits(Comparison& comparison, const std::stop_token& stop) {
  if (!passes(comparison.verdict()) || comparison.limits().source != LimitSource::reference ||
      comparison.history || !comparison.acceptable.empty())
    return;
  const StageResult& result = *comparison.deciding();
  const PairResult& between = result.pair;
  if (!between.assessment || between.assessment->difference.relative_l2() < coarse_error) return;
  const auto values_of = [&](std::size_t run) { return comparison.runs[run].stages.at(result.stage).values; };
  const Aligned pair = aligned_pair(result, values_of(between.a), values_of(between.b));
  const Mismatch sides{pair.a, pair.b,           comparison.names[between.a], comparison.names[between.b],
                       {},     comparison.format};
  if (!assess_peers(pair.a, pair.b, {{}, comparison.format}).assessment.exceeds_bounds()) return;
  const Diagnosis diagnosis = diagnose(sides, stop);
  if (diagnosis.is_unknown()) return;
  comparison.left_out.push_back(sentences(
      {"The results are about equally far from the reference, but what lies between them is no noise.",
       diagnosis.causes.front().detail, "Both may be wrong: compare each one alone with the reference."}));
}

void find_causes(Comparison& comparison, const std::stop_token& stop) {
  // Accepted conventions can clear one stage, and leave the verdict to a later one.
  std::set<Stage> diagnosed;
  comparison.causes = comparison.faults;
  while (comparison.faults.empty() && comparison.deciding() != nullptr &&
         diagnosed.insert(comparison.deciding()->stage).second) {
    StageDiagnosis(comparison, comparison.stages[comparison.deciding() - comparison.stages.data()], stop)
        .run();
  }
  if (comparison.faults.empty() && is_undefined_behaviour(comparison))
    comparison.blame = Comparison::Blame::undefined_input;
  question_wide_limits(comparison, stop);
}

/// The measured verdict stands, unless accepted conventions might have cleared it.
void give_up_on_causes(Comparison& comparison) {
  const std::string reason =
      sentences({"The search for a cause ran out of memory.", message_of(std::current_exception())});
  comparison.left_out.push_back(reason);
  for (StageResult& result : comparison.stages) {
    for (SideResult& side : result.sides) {
      if (side.differs() && !comparison.acceptable.empty())
        side.allow_for("The accepted conventions could not be undone.");
    }
  }
}

}  // namespace

void diagnose_comparison(Comparison& comparison, const std::stop_token& stop) {
  if (comparison.progress != Comparison::Progress::judged) return;
  try {
    find_causes(comparison, stop);
  } catch (const OutOfMemory&) {
    give_up_on_causes(comparison);
  } catch (const std::bad_alloc&) {
    give_up_on_causes(comparison);
  }
  comparison.progress = Comparison::Progress::diagnosed;
}

}  // namespace fftscope
