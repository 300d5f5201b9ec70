#include "core/analysis/verdict_rules.hpp"

namespace fftscope {
namespace {

std::optional<Verdict> verdict_of(const SideResult& side) {
  using enum SideResult::Explanation;
  if (!side.lapses.empty()) return Verdict::mismatch;
  if (side.explanation == proven_cause && yields_to_a_cause(side.doubt)) return Verdict::mismatch;
  if (side.doubt != Doubt::none) return Verdict::inconclusive;
  return side.explanation == accepted_conventions ? Verdict::rounding : side.measured;
}

}  // namespace

bool yields_to_a_cause(Doubt doubt) {
  switch (doubt) {
    case Doubt::none:
    case Doubt::cancellation:
    case Doubt::tiny_noise:
    case Doubt::paired_members:
    case Doubt::printed_input:
    case Doubt::logarithm:
    case Doubt::quotient:
    case Doubt::phase:
    case Doubt::unclear_jump:
    case Doubt::somewhat_further:
    case Doubt::longer_computation: return true;
    case Doubt::empty:
    case Doubt::non_finite_input:
    case Doubt::non_finite_in_both:
    case Doubt::whole_numbers:
    case Doubt::overflow:
    case Doubt::nothing_but_rounding:
    case Doubt::gradual_growth:
    case Doubt::threshold:
    case Doubt::coarse_reference:
    case Doubt::distant_reference:
    case Doubt::non_finite_reference:
    case Doubt::shared_error:
    case Doubt::input_fits_nothing: break;
  }
  return false;
}

void settle_verdict(StageResult& result) {
  result.verdict = Verdict::identical;
  result.doubt = Doubt::none;
  for (SideResult& side : result.sides) {
    side.verdict = verdict_of(side);
    if (side.verdict <= result.verdict) continue;
    result.verdict = *side.verdict;
    result.doubt = side.verdict == Verdict::inconclusive ? side.doubt : Doubt::none;
  }
  // Two equal results are identical, although each differs from the reference by its rounding.
  if (passes(result.verdict) && result.sides_are_equal)
    result.verdict = *result.sides_are_equal ? Verdict::identical : Verdict::rounding;
}

void settle_verdict(Study& study) {
  study.verdict = study.stages.empty() ? Verdict::inconclusive : Verdict::identical;
  for (StageResult& result : study.stages) {
    settle_verdict(result);
    // Whoever gives an input asks whether the results are right, and not only whether they agree.
    if (passes(result.verdict) && study.input_was_set_aside()) {
      result.verdict = Verdict::inconclusive;
      result.doubt = Doubt::input_fits_nothing;
    }
    study.verdict = std::max(study.verdict, result.verdict);
  }
  if (!study.obstacle.empty()) study.verdict = Verdict::inconclusive;
  if (!study.faults.empty()) study.verdict = Verdict::mismatch;
}

}  // namespace fftscope
