#include "core/diagnosis/diagnosis.hpp"

#include "core/diagnosis/approximation.hpp"
#include "core/diagnosis/search.hpp"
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

Diagnosis unexplained(CauseSearch& search) {
  Trial& trial = search.trials().front();
  Diagnosis diagnosis{.causes = {unknown_cause(trial.evidence())}, .amplifier = trial.evidence().amplifier()};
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
  if (left.excess > 1 || left.has_zero_band()) {
    left.accepted.clear();
    CauseSearch search(left);
    const auto proved = proved_causes(search);
    diagnosis = proved ? *proved : unexplained(search);
  }
  if (!diagnosis.undone) diagnosis.undone = {left.expected, left.actual, left.strict};
  diagnosis.accepted = conventions.causes;
  return diagnosis;
}

}  // namespace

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
  return proved ? *proved : unexplained(search);
}

}  // namespace fftscope
