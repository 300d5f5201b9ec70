#include <set>

#include "core/analysis/doubts.hpp"
#include "core/analysis/judge.hpp"
#include "core/analysis/lapse_causes.hpp"
#include "core/analysis/run_study.hpp"
#include "core/analysis/verdict_rules.hpp"
#include "core/array/error.hpp"
#include "core/array/spectrum.hpp"
#include "core/experiment/reference.hpp"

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

/// Other ways to set a half spectrum beside a whole one, for the faults that cutting the whole one would
/// hide.
std::vector<Aligned> uncut_alignments(const Array& left, const Array& right, const Aligned& pair) {
  std::vector<Aligned> others;
  const Index length = pair.a.meaning().full_length;
  if (!pair.matched() || left.size() == right.size() || left.is_complex() != right.is_complex() ||
      length == 0)
    return others;
  // A fault such as an fftshift moves bins across the cut that made a half of a full spectrum.
  const auto whole = [&](const Array& original, const Array& half) {
    const Array mirrored = full_spectrum(half, pair.axes, length);
    return original.size() > half.size() ? original.reshaped(mirrored.shape()) : mirrored;
  };
  others.push_back({whole(left, pair.a), whole(right, pair.b), pair.axes});
  // The longer one may also be the half spectrum of a longer transform.
  if (left.rank() == right.rank()) others.push_back({left, right});
  return others;
}

/// Finds the causes for the failing sides of one stage.
class StageDiagnosis {
 public:
  StageDiagnosis(Study& study, StageResult& result, const std::stop_token& stop)
      : study_(study), result_(result), stop_(stop) {}

  void run() {
    if (!study_.has_reference()) distrust_a_faulty_majority();
    for (std::size_t run = 0; run < result_.sides.size(); ++run) {
      SideResult& side = result_.sides[run];
      const std::size_t earlier_causes = study_.causes.size();
      if (!side.lapses.empty()) {
        const Limits& limits = study_.has_reference() ? result_.reference_limits : result_.pair.limits;
        take_causes({lapse_causes(study_.names[run], side.lapses, stage_of(run), limits)});
      } else if (is_open(side)) {
        const SideResult& twin = result_.sides[shares_one_fault() ? 0 : side.group];
        if (&twin == &side || !twin.lapses.empty())
          take(side, diagnosis_of(run));
        else
          std::tie(side.doubt, side.explanation) = std::tie(twin.doubt, twin.explanation);
      }
      for (Cause& cause : std::span(study_.causes).subspan(earlier_causes)) cause.run = run;
    }
  }

 private:
  [[nodiscard]] bool is_open(const SideResult& side) const {
    // However its difference grew, a step of a series has its accepted conventions undone.
    const bool awaits_acceptance = side.doubt == Doubt::gradual_growth && !study_.acceptable.empty();
    return side.measured == Verdict::mismatch && (yields_to_a_cause(side.doubt) || awaits_acceptance);
  }

  [[nodiscard]] const StageValues& stage_of(std::size_t run) const {
    return study_.runs[run].stages.at(result_.stage);
  }

  /// Two results that agree with each other, and not with the reference.
  [[nodiscard]] bool shares_one_fault() const {
    const auto fails = [](const SideResult& side) { return side.measured == Verdict::mismatch; };
    return study_.has_reference() && result_.sides.size() == 2 && std::ranges::all_of(result_.sides, fails) &&
           result_.pair.assessment && passes(result_.pair.assessment->verdict);
  }

  [[nodiscard]] Mismatch mismatch_of(const Aligned& pair, std::size_t run) const {
    const Peers peers = peers_of(study_, pair.a.rank() >= pair.b.rank() ? pair.axes : Axes());
    const auto steps = whole_number_storage(pair);
    // Whole turns between two phases need no cause.
    const bool holds_phases = result_.sides[run].doubt == Doubt::phase && !pair.a.is_complex();
    return {.expected = pair.a,
            .actual = pair.b,
            .expected_name = study_.names[result_.baseline],
            .actual_name = study_.names[run],
            .axes = peers.axes,
            .format = steps && !peers.format.has_fixed_step() ? coarser(peers.format, *steps) : peers.format,
            .keep = holds_phases ? Keep::phase : peers.keep,
            .rounds = peers.rounds,
            .accepted = study_.acceptable,
            .input_was_tried = study_.input_was_set_aside(),
            .is_whole_program = !study_.reference.values.empty() || study_.precedent.is_step};
  }

  [[nodiscard]] Diagnosis against_reference(std::size_t run) const {
    const Aligned pair = aligned_to_reference(result_.reference, stage_of(run).values);
    Mismatch mismatch = mismatch_of(pair, run);
    mismatch.expected_name = reference_name;
    if (shares_one_fault()) mismatch.actual_name = shared_name;
    mismatch.axes = pair.axes;
    mismatch.limits = limits_in(pair, result_.reference_limits);
    if (mismatch.format != study_.format)
      mismatch.limits = mismatch.limits->plus(step_allowance(mismatch.format, mismatch.limits->members));
    mismatch.keep = mismatch.limits->keep;
    if (study_.problem && study_.problem->experiment.iterations == 1 &&
        pair.a.shape() == result_.reference.shape())
      mismatch.problem = study_.problem;
    mismatch.stage = result_.stage;
    mismatch.may_have_more_steps = !study_.problem || result_.sides[run].doubt != Doubt::none;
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
    for (const Aligned& uncut : uncut_alignments(left, right, pair)) {
      if (Diagnosis found = diagnose(mismatch_of(uncut, run), stop_); is_global(found)) return found;
    }
    return diagnosis;
  }

  const Diagnosis& diagnosis_of(std::size_t run) {
    if (!diagnoses_.contains(run))
      diagnoses_[run] = study_.has_reference() ? against_reference(run) : against_baseline(run);
    return diagnoses_[run];
  }

  /// Sides that share a defect must not outvote the one that is free of it.
  void distrust_a_faulty_majority() {
    const auto is_defect_of_baseline = [](const Cause& cause) {
      return cause.is_in_expected && cause.kind.nature == CauseKind::Nature::defect;
    };
    const auto dissenter =
        std::ranges::find_if(result_.sides, std::bind_front(&StageDiagnosis::is_open, this));
    if (result_.sides.size() < 3 || dissenter == result_.sides.end()) return;
    const auto run = static_cast<std::size_t>(dissenter - result_.sides.begin());
    if (std::ranges::none_of(diagnosis_of(run).causes, is_defect_of_baseline)) return;
    StageSides sides;
    for (const Run& each : study_.runs)
      sides.push_back(each.stages.contains(result_.stage) ? &each.stages.at(result_.stage) : nullptr);
    result_ =
        judge_by_agreement(result_.stage, sides, peers_of(study_, result_.pair.axes), study_.notes, run);
    study_.blame = Study::Blame::by_cause;
    diagnoses_.clear();
  }

  void take_causes(const Diagnosis& diagnosis) {
    study_.causes.insert(study_.causes.end(), diagnosis.causes.begin(), diagnosis.causes.end());
    if (!study_.undone) study_.undone = diagnosis.undone;
  }

  void take(SideResult& side, const Diagnosis& diagnosis) {
    study_.accepted.insert(study_.accepted.end(), diagnosis.accepted.begin(), diagnosis.accepted.end());
    // What accepted conventions leave has its own reasons for doubt.
    if (!diagnosis.accepted.empty())
      side.doubt =
          diagnosis.causes.empty() ? Doubt::none : doubt_from(diagnosis.amplifier, study_.precedent.course);
    if (diagnosis.causes.empty()) {
      side.explanation = SideResult::Explanation::accepted_conventions;
      if (magnitude_of(diagnosis.undone->expected).non_finite > 0) side.doubt = Doubt::non_finite_in_both;
    } else if (!diagnosis.is_unknown()) {
      side.explanation = SideResult::Explanation::proven_cause;
    }
    if (study_.nearly.empty()) study_.nearly = diagnosis.nearly;
    if (diagnosis.is_unknown() ? side.doubt == Doubt::none
                               : yields_to_a_cause(side.doubt) || diagnosis.causes.empty())
      take_causes(diagnosis);
    if (!diagnosis.accepted.empty() && !study_.undone) study_.undone = diagnosis.undone;
  }

  Study& study_;
  StageResult& result_;
  const std::stop_token& stop_;
  std::map<std::size_t, Diagnosis> diagnoses_;
};

/// No library promises any result for such an input, so none is wrong.
bool is_undefined_behaviour(const Study& study) {
  const auto may_come_from_it = [](const Cause& cause) {
    return cause.kind == CauseKind::non_hermitian || cause.kind == CauseKind::unknown;
  };
  const auto is_non_hermitian = [](const Cause& cause) { return cause.kind == CauseKind::non_hermitian; };
  if (study.causes.empty()) return false;
  return std::ranges::all_of(study.causes, is_non_hermitian) ||
         (study.problem && std::ranges::all_of(study.causes, may_come_from_it) &&
          has_undefined_input(*study.problem));
}

void find_causes(Study& study, const std::stop_token& stop) {
  // Accepted conventions can clear one stage, and leave the verdict to a later one.
  std::set<Stage> diagnosed;
  study.causes = study.faults;
  while (study.faults.empty() && !passes(study.verdict) && study.deciding() != nullptr &&
         diagnosed.insert(study.deciding()->stage).second) {
    StageDiagnosis(study, study.stages[study.deciding() - study.stages.data()], stop).run();
    settle_verdict(study);
  }
  if (study.faults.empty() && is_undefined_behaviour(study)) study.blame = Study::Blame::undefined_input;
}

/// The measured verdict stands, unless accepted conventions might have cleared it.
void give_up_on_causes(Study& study) {
  const std::string reason =
      sentences({"The search for a cause ran out of memory.", message_of(std::current_exception())});
  if (study.acceptable.empty()) return study.notes.push_back(reason);
  study.obstacle = "The accepted conventions could not be undone. " + reason;
  settle_verdict(study);
}

}  // namespace

void diagnose_study(Lab& /*lab*/, Study& study, const std::stop_token& stop) {
  if (study.progress != Study::Progress::judged) return;
  try {
    find_causes(study, stop);
  } catch (const OutOfMemory&) {
    give_up_on_causes(study);
  } catch (const std::bad_alloc&) {
    give_up_on_causes(study);
  }
  study.progress = Study::Progress::diagnosed;
}

}  // namespace fftscope
