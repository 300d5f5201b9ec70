#include "core/diagnosis/search.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

using Method = Family::Method;

bool is_small(const Evidence& evidence) { return evidence.expected.size() <= Index{1} << 20; }

/// Two undos, or an undo and a scale, that leave most values as they are only form a symmetry of the data.
bool mostly_agrees(const Trial& trial) {
  const Score as_it_is = trial.score({}, std::ssize(trial.evidence().sample));
  return trial.evidence().same_shape() && 4 * as_it_is.agreeing > 3 * as_it_is.significant;
}

/// Where plain data fits several causes, one that the user accepts is the one that is meant.
Candidates most_specific_first(Candidates candidates) {
  std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
    return std::pair(!candidate.trial->evidence().accepts(candidate.kind()), candidate.family);
  });
  return candidates;
}

/// The most specific candidate that is proved, unless a later one leaves far less. Others that fit are
/// mentioned.
std::optional<Diagnosis> best_single(const Candidates& candidates) {
  std::optional<Diagnosis> best;
  std::vector<CauseKind> fitting;
  for (const Candidate& candidate : candidates) {
    if (std::ranges::count(fitting, candidate.kind()) > 0) continue;
    auto proof = candidate.trial->prove(candidate.hypothesis);
    if (!proof) continue;
    const bool is_local = candidate.family->method == Method::local;
    // Where one peak towers, a scale near 1 fits whatever happened to that peak.
    const bool is_better = best && best->causes.front().kind == CauseKind::scale &&
                           (candidate.kind() == CauseKind::reduced_precision ||
                            (is_local && 3 * proof->residual < best->causes.front().residual));
    if (!best || is_better) best = explained({candidate.cause()}, std::move(*proof));
    if (fitting.empty() || !is_local) fitting.push_back(candidate.kind());
  }
  if (best) std::erase(fitting, best->causes.front().kind);
  if (fitting.empty()) return best;
  best->causes.front().detail +=
      fmt::format(" For this data, {} would fit too.", listed(names_of(fitting), "or"));
  return best;
}

/// `hypothesis` with a fitted scale, if that is proved and the scale alone would not do.
std::optional<Diagnosis> with_scale(Trial& trial, const Hypothesis& hypothesis, std::vector<Cause> causes) {
  if (!trial.may_need_only_a_scale(hypothesis)) return std::nullopt;
  for (const Hypothesis& scaled : trial.with_fitted_scales(hypothesis)) {
    auto proof = trial.prove(scaled);
    if (!proof || !trial.improves_on(scaled, {.scale = scaled.scale}) || mostly_agrees(trial)) continue;
    causes.push_back(scale_cause(trial.evidence(), scaled.scale, false));
    return explained(std::move(causes), std::move(*proof));
  }
  return std::nullopt;
}

std::optional<Diagnosis> single_or_scaled(const Candidates& candidates) {
  if (auto found = best_single(candidates)) return found;
  for (const Candidate& candidate : candidates) {
    if (candidate.family->method == Method::local || candidate.kind() == CauseKind::scale) continue;
    throw_if_stopped(candidate.trial->evidence().stop);
    if (auto found = with_scale(*candidate.trial, candidate.hypothesis, {candidate.cause()})) return found;
  }
  return std::nullopt;
}

/// `rest`, if it was found, with `first` as its first cause.
std::optional<Diagnosis> led_by(const Candidate& first, std::optional<Diagnosis> rest) {
  if (!rest) return rest;
  rest->causes.insert(rest->causes.begin(), first.cause());
  rest->causes.front().residual = rest->causes.back().residual;
  return rest;
}

/// One local cause of what is left when `first` is undone.
std::optional<Diagnosis> local_cause(const Candidate& first, Evidence left) {
  Trial rest(std::move(left));
  Candidates seconds = proposed(rest, {Method::local});
  std::erase_if(seconds, [](const Candidate& second) { return second.kind() == CauseKind::not_written; });
  return led_by(first, best_single(seconds));
}

Evidence after_undoing(const Candidate& candidate) {
  return candidate.trial->after_undoing(candidate.hypothesis);
}

/// The candidates that put the most of the sample right, if that is much of what was wrong.
Candidates nearest_misses(const Candidates& candidates) {
  Candidates best;
  Index most = 0;
  for (const Candidate& candidate : candidates) {
    if (candidate.family->method == Method::local || !candidate.hypothesis.remade.empty()) continue;
    const Trial& trial = *candidate.trial;
    const Index all = std::ssize(trial.evidence().sample);
    const Score score = trial.score(candidate.hypothesis, all);
    if (score.agreeing < std::max<Index>(most, 1)) continue;
    const Index already = trial.evidence().same_shape() ? trial.score({}, all).agreeing : 0;
    const Index mended = score.agreeing - already;
    if (mended < 8 || 8 * mended < score.significant - already || !trial.mends_clearly(candidate.hypothesis))
      continue;
    if (score.agreeing > most) best.clear();
    most = score.agreeing;
    // A scale is fitted in several ways: to a conventional value, and with and without its outliers.
    if (best.size() < 3) best.push_back(candidate);
  }
  return best;
}

/// A near miss may leave a local fault, and without a reference that may be on the other side.
std::optional<Diagnosis> with_local_fault(const Candidates& candidates) {
  for (const Candidate& first : nearest_misses(candidates)) {
    const Evidence left = after_undoing(first);
    if (auto found = local_cause(first, left)) return found;
    if (left.has_reference()) continue;
    if (auto found = local_cause(first, left.swapped())) return found;
  }
  return std::nullopt;
}

/// Two undos in turn, with or without a scale, of which each is needed.
std::optional<Diagnosis> enumerated_pair(const Candidates& candidates, Trial& trial) {
  // One value fits countless pairs, and proves none.
  if (!trial.has_several_large_values()) return std::nullopt;
  if (mostly_agrees(trial)) return std::nullopt;
  Trial reshaped(trial.evidence().in_expected_shape());
  const Candidates seconds = proposed(reshaped, {Method::enumerated});
  for (const Candidate& first : candidates) {
    if (first.family->method != Method::enumerated || first.trial != &trial) continue;
    throw_if_stopped(trial.evidence().stop);
    for (const Candidate& second : seconds) {
      if (second.kind() == first.kind()) continue;
      const Hypothesis both{.undo =
                                in_turn(std::cref(first.hypothesis.undo), std::cref(second.hypothesis.undo),
                                        trial.evidence().expected.size())};
      const auto scale = trial.common_ratio(both);
      if (!scale) continue;
      const Hypothesis scaled = trial.with_scale(both, *scale);
      if (!trial.improves_on(scaled, {.undo = first.hypothesis.undo, .scale = *scale}) ||
          !trial.improves_on(scaled, {.undo = second.hypothesis.undo, .scale = *scale}))
        continue;
      if (auto proof = trial.prove(both))
        return explained({first.cause(), second.cause()}, std::move(*proof));
      if (auto found = with_scale(trial, both, {first.cause(), second.cause()})) return found;
    }
  }
  return std::nullopt;
}

/// Any shift or phase ramp, behind one of the faults that commute with them.
std::optional<Diagnosis> fitted_pair(const Candidates& candidates, Trial& trial) {
  if (!trial.evidence().same_sizes()) return std::nullopt;
  std::vector untried{CauseKind::conjugate, CauseKind::real_imag_swapped, CauseKind::reversed,
                      CauseKind::transposed};
  for (const Candidate& first : candidates) {
    if (first.trial != &trial || std::ranges::count(untried, first.kind()) == 0) continue;
    if (!is_small(trial.evidence())) std::erase(untried, first.kind());
    Trial rest(after_undoing(first));
    for (const Candidate& second : proposed(rest, {Method::fitted})) {
      if (second.kind() == first.kind() || second.kind() == CauseKind::scale) continue;
      // The two are proved together, since in symmetric data the second may only cancel the first.
      Hypothesis both = second.hypothesis;
      both.undo = both.undo ? in_turn(first.hypothesis.undo, both.undo, trial.evidence().expected.size())
                            : first.hypothesis.undo;
      if (auto proof = trial.prove(both))
        return explained({first.cause(), second.cause()}, std::move(*proof));
    }
  }
  return std::nullopt;
}

}  // namespace

Diagnosis explained(std::vector<Cause> causes, Trial::Proof proof) {
  for (Cause& cause : causes) cause.residual = proof.residual;
  return {std::move(causes), std::move(proof.undone)};
}

CauseSearch::CauseSearch(const Evidence& evidence) {
  trials_.emplace_back(evidence);
  if (!evidence.has_reference()) trials_.emplace_back(evidence.swapped());
}

Candidates CauseSearch::from_every_trial(Candidates (*propose)(Trial&, Methods), Methods methods) {
  Candidates candidates;
  for (Trial& trial : trials_) std::ranges::move(propose(trial, methods), std::back_inserter(candidates));
  return most_specific_first(std::move(candidates));
}

std::optional<Diagnosis> CauseSearch::run(Effort effort) {
  cheap_ = from_every_trial(proposed, {Method::enumerated, Method::fitted, Method::local});
  if (auto found = single_or_scaled(cheap_)) return found;
  if (effort == Effort::quick && !is_small(trials_.front().evidence())) return std::nullopt;
  const Candidates reordered =
      from_every_trial(proposed_in_other_orders, {Method::enumerated, Method::fitted, Method::costly});
  Candidates further = from_every_trial(proposed, {Method::costly});
  further.insert(further.end(), reordered.begin(), reordered.end());
  if (auto found = single_or_scaled(most_specific_first(std::move(further)))) return found;
  std::ranges::copy_if(reordered, std::back_inserter(cheap_),
                       [](const Candidate& candidate) { return candidate.family->method != Method::costly; });

  // A pair may give up whole edges, and a few bad elements could hide in those.
  auto local = with_local_fault(cheap_);
  if (local && local->causes.back().kind == CauseKind::isolated) return local;
  for (Trial& trial : trials_) {
    if (auto found = enumerated_pair(cheap_, trial)) return found;
  }
  if (local) return local;
  if (auto found = fitted_pair(cheap_, trials_.front())) return found;
  for (Trial& trial : trials_) {
    if (auto found = best_single(proposed(trial, {Method::last_resort}))) return found;
  }
  return std::nullopt;
}

}  // namespace fftscope
