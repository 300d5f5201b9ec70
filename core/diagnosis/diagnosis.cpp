#include "core/diagnosis/diagnosis.hpp"

#include <fmt/format.h>

#include <deque>

#include "core/array/error.hpp"
#include "core/diagnosis/trial.hpp"
#include "core/diagnosis/unexplained.hpp"

namespace fftscope {
namespace {

using Method = Family::Method;

struct Candidate {
  const Family* family;
  Hypothesis hypothesis;
  /// Holds the evidence that it was proposed for.
  Trial* trial;

  [[nodiscard]] Cause cause() const {
    return {std::string(family->name),
            trial->evidence().sentence(hypothesis.detail),
            std::string(family->advice),
            {},
            hypothesis.region};
  }
};

using Candidates = std::vector<Candidate>;

Diagnosis explained(std::vector<Cause> causes, Trial::Proof proof) {
  for (Cause& cause : causes) cause.residual = proof.residual;
  return {std::move(causes), std::move(proof.undone)};
}

Candidates proposed(Trial& trial, std::initializer_list<Method> methods) {
  Candidates candidates;
  for (const Family& family : families()) {
    if (std::ranges::count(methods, family.method) == 0) continue;
    throw_if_stopped(trial.evidence().stop);
    for (Hypothesis& hypothesis : family.propose(trial.evidence()))
      candidates.push_back({&family, std::move(hypothesis), &trial});
  }
  return candidates;
}

/// The most specific candidate that is proved, unless a later one leaves far less. Others that fit are
/// mentioned.
std::optional<Diagnosis> best_single(const Candidates& candidates) {
  std::optional<Diagnosis> best;
  std::vector<std::string> fitting;
  for (const Candidate& candidate : candidates) {
    const std::string name(candidate.family->name);
    if (std::ranges::count(fitting, name) > 0) continue;
    auto proof = candidate.trial->prove(candidate.hypothesis);
    if (!proof) continue;
    const bool is_local = candidate.family->method == Method::local;
    const bool is_better = best && is_local && best->causes.front().name == "scale" &&
                           3 * proof->residual < best->causes.front().residual;
    if (!best || is_better) best = explained({candidate.cause()}, std::move(*proof));
    if (fitting.empty() || !is_local) fitting.push_back(name);
  }
  if (best) std::erase(fitting, best->causes.front().name);
  if (!fitting.empty())
    best->causes.front().detail +=
        fmt::format(" The data is plain or symmetric enough that {} would fit too.", listed(fitting, "or"));
  return best;
}

const Family& family_named(std::string_view name) {
  return *std::ranges::find(families(), name, &Family::name);
}

std::optional<Diagnosis> with_scale(const Candidates& candidates) {
  for (const Candidate& candidate : candidates) {
    if (candidate.family->method == Method::local || candidate.family->name == "scale") continue;
    throw_if_stopped(candidate.trial->evidence().stop);
    for (const Hypothesis& scaled : candidate.trial->with_fitted_scales(candidate.hypothesis)) {
      if (auto proof = candidate.trial->prove(scaled)) {
        const Candidate factor{
            &family_named("scale"),
            {"{B} is also {A} " + describe_scale(candidate.trial->evidence(), scaled.scale)},
            candidate.trial};
        return explained({candidate.cause(), factor.cause()}, std::move(*proof));
      }
    }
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

/// Undoes `first`, and looks for one cause of what is left.
std::optional<Diagnosis> after_undoing(const Candidate& first, std::initializer_list<Method> methods) {
  Trial rest(first.trial->evidence().with_actual(first.trial->undone(first.hypothesis)));
  Candidates seconds = proposed(rest, methods);
  std::erase_if(seconds, [&](const Candidate& second) {
    return second.family->name == first.family->name || second.family->name == "not-written";
  });
  return led_by(first, best_single(seconds));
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
    if (mended < 8 || 8 * mended < score.telling - already) continue;
    if (score.agreeing > most) best.clear();
    most = score.agreeing;
    // Two, since a scale is fitted once with its outliers and once without.
    if (best.size() < 2) best.push_back(candidate);
  }
  return best;
}

/// A near miss may leave a local fault.
std::optional<Diagnosis> with_local_fault(const Candidates& candidates) {
  for (const Candidate& first : nearest_misses(candidates)) {
    if (auto found = after_undoing(first, {Method::local})) return found;
    const Evidence& evidence = first.trial->evidence();
    if (evidence.has_reference() || !evidence.same_shape()) continue;
    // The local fault may be on the other side.
    Trial other(evidence.with_actual(first.trial->undone(first.hypothesis)).swapped());
    if (auto found = led_by(first, best_single(proposed(other, {Method::local})))) return found;
  }
  return std::nullopt;
}

std::optional<Diagnosis> enumerated_pair(const Candidates& candidates, Trial& trial) {
  Trial reshaped(trial.evidence().same_shape() ? trial.evidence()
                                               : trial.evidence().with_actual(trial.evidence().expected));
  const Candidates seconds = proposed(reshaped, {Method::enumerated});
  for (const Candidate& first : candidates) {
    if (first.family->method != Method::enumerated || first.trial != &trial) continue;
    throw_if_stopped(trial.evidence().stop);
    for (const Candidate& second : seconds) {
      if (second.family->name == first.family->name) continue;
      const auto both = [&](const View& actual, Index i) {
        const auto once = [&](Index j) {
          return j >= 0 && j < trial.evidence().expected.size() ? first.hypothesis.undo(actual, j)
                                                                : std::nullopt;
        };
        return second.hypothesis.undo(std::cref(once), i);
      };
      if (auto proof = trial.prove({.undo = std::cref(both)}))
        return explained({first.cause(), second.cause()}, std::move(*proof));
    }
  }
  return std::nullopt;
}

/// Any shift or phase ramp, behind one of the faults that commute with them.
std::optional<Diagnosis> fitted_pair(const Candidates& candidates, const Trial& trial) {
  if (!trial.evidence().same_sizes()) return std::nullopt;
  std::vector<std::string_view> untried{"conjugate", "real-imag-swapped", "reversed", "transposed"};
  for (const Candidate& first : candidates) {
    const bool is_small = trial.evidence().expected.size() <= Index{1} << 20;
    if (first.trial != &trial || std::ranges::count(untried, first.family->name) == 0) continue;
    if (!is_small) std::erase(untried, first.family->name);
    if (auto found = after_undoing(first, {Method::fitted})) return found;
  }
  return std::nullopt;
}

std::optional<Diagnosis> search(std::deque<Trial>& trials) {
  const auto from_all = [&](std::initializer_list<Method> methods) {
    Candidates candidates;
    for (Trial& trial : trials) std::ranges::move(proposed(trial, methods), std::back_inserter(candidates));
    std::ranges::stable_sort(candidates, {}, &Candidate::family);
    return candidates;
  };
  const Candidates cheap = from_all({Method::enumerated, Method::fitted, Method::local});
  if (auto found = best_single(cheap)) return found;
  if (auto found = with_scale(cheap)) return found;
  const Candidates costly = from_all({Method::costly});
  if (auto found = best_single(costly)) return found;
  if (auto found = with_scale(costly)) return found;
  // A pair may give up whole edges, and a few bad elements could hide in those.
  auto local = with_local_fault(cheap);
  if (local && local->causes.back().name == "isolated") return local;
  for (Trial& trial : trials) {
    if (auto found = enumerated_pair(cheap, trial)) return found;
  }
  if (local) return local;
  if (auto found = fitted_pair(cheap, trials.front())) return found;
  return best_single(proposed(trials.front(), {Method::last_resort}));
}

}  // namespace

Diagnosis diagnose(const Mismatch& mismatch, const std::stop_token& stop) {
  std::deque<Trial> trials;
  const Evidence& evidence = trials.emplace_back(Evidence(mismatch, stop)).evidence();
  if (evidence.expected.empty() || evidence.actual.empty()) return {{unknown_cause(evidence)}};

  const auto non_finite = non_finite_cause(evidence);
  if (non_finite) {
    // Every trial passes over NaN and Inf, so an empty hypothesis asks whether the rest is right.
    if (auto proof = trials.front().prove({})) return explained({*non_finite}, std::move(*proof));
  }
  if (!evidence.has_reference()) trials.emplace_back(evidence.swapped());
  auto found = search(trials);
  if (!found) return {{non_finite ? *non_finite : unknown_cause(evidence)}};
  // Overflow is what a coarse type does, and a fault that moves values moves a NaN with them.
  if (non_finite && found->causes.front().name == "reduced-precision") return {{*non_finite}};
  if (non_finite && evidence.expected_size.non_finite != evidence.actual_size.non_finite)
    found->causes.push_back(*non_finite);
  return *found;
}

}  // namespace fftscope
