#include "core/diagnosis/diagnosis.hpp"

#include "core/diagnosis/approximation.hpp"
#include "core/diagnosis/search.hpp"
#include "core/diagnosis/second_look.hpp"
#include "core/diagnosis/unexplained.hpp"

namespace fftscope {
namespace {

std::optional<Diagnosis> proved_causes(CauseSearch& search) {
  Trial& trial = search.trials().front();
  const Evidence& evidence = trial.evidence();
  const auto non_finite = non_finite_cause(evidence);
  if (non_finite) {
    // Every trial passes over NaN and Inf, so an empty hypothesis asks whether the rest is right.
    if (auto proof = trial.prove({.has_own_evidence = true}))
      return explained({*non_finite}, std::move(*proof));
  }
  auto found = search.run();
  if (!non_finite) return found;
  // Overflow is what a coarse type does, and a fault that moves values moves a NaN with them.
  if (!found || found->causes.front().kind == CauseKind::reduced_precision) return Diagnosis{{*non_finite}};
  if (evidence.expected_size.non_finite != evidence.actual_size.non_finite)
    found->causes.push_back(*non_finite);
  return found;
}

/// The causes that remove all but a thousandth of the difference, as they do of an approximate method's.
std::optional<Diagnosis> causes_through_noise(const Evidence& evidence) {
  constexpr double most_left = 1e-3;
  constexpr double widest_leeway = 0.03;
  Mismatch lenient = static_cast<const Mismatch&>(evidence);
  // The difference is set against the smaller side, so that the order of the sides does not matter.
  const double difference =
      evidence.relative_error * std::max(1.0, evidence.expected_size.l2 / evidence.actual_size.l2);
  lenient.leeway = evidence.same_shape() ? std::fmin(most_left * difference, widest_leeway) : most_left;
  if (most_left * evidence.excess <= 1 || evidence.keep == Keep::phase) return std::nullopt;
  CauseSearch search(Evidence(std::move(lenient), evidence.stop));
  std::optional<Diagnosis> found = search.run(CauseSearch::Effort::quick);
  // Leeway hides which values are wrong, and so what may have made them from rounding.
  if (!found || (found->causes.front().region && evidence.may_be_magnified_rounding())) return std::nullopt;

  for (Cause& cause : found->causes) cause.leaves_more_than_rounding = true;
  Undone& undone = *found->undone;
  undone.bounds = undone.expected.shape() == evidence.shape() ? evidence.expected_bounds
                                                              : evidence.bounds_for(undone.expected);
  return found;
}

/// For a difference of which no undo leaves only rounding.
Diagnosis inexact_or_unexplained(CauseSearch& search) {
  Trial& trial = search.trials().front();
  const Evidence& evidence = trial.evidence();
  if (auto found = causes_through_noise(evidence)) return *found;
  // Among values that differ throughout, a few can agree by chance.
  if (evidence.relative_error < nearly_exact && evidence.sensitive_values().empty()) {
    if (auto zeros = zeroed_signal(evidence)) return {{*zeros}};
  }
  Diagnosis diagnosis{.causes = {unknown_cause(evidence)},
                      .innocent_explanation =
                          evidence.long_sum().empty() ? evidence.sensitive_values() : evidence.long_sum()};
  if (const auto near = nearest_causes(search.cheap_candidates(), trial)) {
    for (const Cause& cause : near->causes) diagnosis.nearly.push_back(cause.kind);
  }
  return diagnosis;
}

Diagnosis with_accepted_set_apart(Diagnosis diagnosis, const Evidence& evidence) {
  const auto is_accepted = [&](const Cause& cause) {
    return cause.could_be_accepted && evidence.accepts(cause.kind);
  };
  std::ranges::copy_if(diagnosis.causes, std::back_inserter(diagnosis.accepted), is_accepted);
  std::erase_if(diagnosis.causes, is_accepted);
  return diagnosis;
}

/// Undoes the accepted conventions, and diagnoses whatever they leave.
Diagnosis after_accepting(const Approximation& conventions) {
  Evidence left = conventions.trial->after_undoing(conventions.hypothesis);
  Diagnosis diagnosis;
  left.accepted.clear();
  if (left.excess > 1) {
    CauseSearch search(left);
    const auto proved = proved_causes(search);
    diagnosis = proved ? *proved : inexact_or_unexplained(search);
  }
  if (!diagnosis.undone) diagnosis.undone = {left.expected, left.actual, left.strict_bounds};
  diagnosis.accepted = conventions.causes;
  return diagnosis;
}

}  // namespace

std::string capitalised(std::string sentence) {
  if (sentence.starts_with(reference_name) || sentence.starts_with(shared_name))
    sentence.front() = static_cast<char>(std::toupper(sentence.front()));
  return sentence;
}

Cause cause_of(CauseKind kind, std::string detail) {
  return {.name = name_of(kind),
          .detail = std::move(detail),
          .advice = std::string(kind.advice),
          .kind = kind,
          .could_be_accepted = kind.nature == CauseKind::Nature::convention};
}

Diagnosis diagnose(const Mismatch& mismatch, const std::stop_token& stop) {
  const Evidence evidence(mismatch, stop);
  if (evidence.expected.empty() || evidence.actual.empty()) return {{unknown_cause(evidence)}};
  CauseSearch search(evidence);
  std::optional<Diagnosis> proved = proved_causes(search);
  if (proved) proved = with_accepted_set_apart(std::move(*proved), evidence);
  if (!mismatch.accepted.empty() && (!proved || proved->accepted.empty())) {
    for (Trial& trial : search.trials()) {
      if (const auto found = nearest_accepted_causes(search.cheap_candidates(), trial))
        return after_accepting(*found);
    }
  }
  return proved ? *proved : with_accepted_set_apart(inexact_or_unexplained(search), evidence);
}

}  // namespace fftscope
