#include "core/diagnosis/candidate.hpp"

#include "core/array/error.hpp"
#include "core/diagnosis/scale_factors.hpp"
#include "core/diagnosis/storage_order.hpp"

namespace fftscope {

Cause Candidate::cause() const {
  const Evidence& evidence = trial->evidence();
  Cause result = cause_of(kind(), evidence.sentence(hypothesis.detail));
  if (!hypothesis.advice.empty()) result.advice = hypothesis.advice;
  result.region = hypothesis.region;
  result.unchecked = hypothesis.unchecked;
  result.multiplier = hypothesis.multiplier;
  result.is_in_expected = evidence.is_swapped;
  if (kind() == CauseKind::scale)
    result.could_be_accepted = is_conventional_scale(evidence, hypothesis.scale);
  return result;
}

Candidates proposed(Trial& trial, Methods methods) {
  Candidates candidates;
  for (const Family& family : families()) {
    if (std::ranges::count(methods, family.method) == 0) continue;
    throw_if_stopped(trial.evidence().stop);
    for (Hypothesis& hypothesis : family.propose(trial.evidence()))
      candidates.push_back({&family, std::move(hypothesis), &trial});
  }
  return candidates;
}

Candidates proposed_in_other_orders(Trial& trial, Methods methods) {
  Candidates candidates;
  for (const Axes& order : other_storage_orders(trial.evidence())) {
    Evidence stored = as_stored(trial.evidence(), order);
    stored.is_reordered = true;
    for (const Family& family : families()) {
      if (!family.depends_on_storage || std::ranges::count(methods, family.method) == 0) continue;
      throw_if_stopped(stored.stop);
      for (Hypothesis& hypothesis : family.propose(stored))
        candidates.push_back({&family, in_own_order(std::move(hypothesis), trial.evidence(), order), &trial});
    }
  }
  return candidates;
}

Undo in_turn(Undo first, Undo second, Index expected_size) {
  return [first = std::move(first), second = std::move(second), expected_size](const View& actual, Index i) {
    const auto once = [&](Index j) { return j >= 0 && j < expected_size ? first(actual, j) : std::nullopt; };
    return second(std::cref(once), i);
  };
}

Cause scale_cause(const Evidence& evidence, Complex scale, bool is_alone) {
  Cause cause = cause_of(CauseKind::scale,
                         evidence.sentence((is_alone ? "{B} is {A} " : "On top of that, {B} is {A} ") +
                                           describe_scale(evidence, scale)));
  if (!is_conventional_scale(evidence, scale)) cause.advice = unconventional_scale_advice;
  cause.is_in_expected = evidence.is_swapped;
  cause.could_be_accepted = is_conventional_scale(evidence, scale);
  return cause;
}

}  // namespace fftscope
