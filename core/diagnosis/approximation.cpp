#include "core/diagnosis/approximation.hpp"

#include "core/array/error.hpp"
#include "core/diagnosis/scale_factors.hpp"

namespace fftscope {
namespace {

/// What a cause must leave of a difference, at most, to be said to remove most of it.
constexpr double largest_share_left = 0.25;

double median(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

Complex median(const std::vector<Complex>& values) {
  std::vector<double> parts(values.size());
  std::ranges::transform(values, parts.begin(), [](Complex value) { return value.real(); });
  const double real = median(parts);
  std::ranges::transform(values, parts.begin(), [](Complex value) { return value.imag(); });
  return {real, median(parts)};
}

/// Some undos in turn, and how well they fit.
struct UndoSequence {
  std::vector<const Candidate*> steps;
  Undo undo = [](const View& actual, Index i) { return actual(i); };
  Complex scale = 1;
  /// The median error that is left.
  double misfit = std::numeric_limits<double>::infinity();
};

/// Medians, so that neither a few towering bins nor a local fault decides.
class ApproximationSearch {
 public:
  enum class Scales { any, conventional, none };

  ApproximationSearch(Trial& trial, Scales scales) : trial_(trial), scales_(scales) {
    constexpr Index most_places = 96;
    const Evidence& evidence = trial.evidence();
    const Index step = divide_up(std::ssize(evidence.sample), most_places);
    std::vector<Complex> values;
    for (Index n = 0; n < std::ssize(evidence.sample); n += step) {
      const Complex value = evidence.expected[evidence.sample[n]];
      if (!is_finite(value) || value == 0.0) continue;
      places_.push_back(evidence.sample[n]);
      values.push_back(value);
    }
    if (values.size() < fewest_places) return;
    std::vector<double> distances(values.size());
    std::ranges::transform(values, distances.begin(),
                           [centre = median(values)](Complex value) { return modulus(value - centre); });
    spread_ = median(distances);
  }

  /// `firsts` were proposed for the evidence, and `others` for arrays of the expected shape.
  std::optional<Approximation> run(const Candidates& firsts, const Candidates& others,
                                   std::size_t most_steps) {
    if (spread_ == 0) return std::nullopt;
    std::vector<UndoSequence> level{UndoSequence()};
    UndoSequence best = trial_.evidence().same_shape() ? measured({}) : UndoSequence();
    for (std::size_t depth = 0; depth < most_steps; ++depth) {
      level = extended(level, depth == 0 ? firsts : others);
      if (level.empty()) break;
      const UndoSequence& nearest = *std::ranges::min_element(level, {}, &UndoSequence::misfit);
      if (nearest.misfit < largest_share_left * best.misfit) best = nearest;
    }
    // Any rearrangement leaves a bright picture near its mean.
    if (!(best.misfit < largest_share_left * spread_) || (best.steps.empty() && best.scale == 1.0))
      return std::nullopt;
    Approximation found{.hypothesis = trial_.with_scale({.undo = best.undo}, best.scale), .trial = &trial_};
    for (const Candidate* step : best.steps) found.causes.push_back(step->cause());
    if (best.scale != 1.0)
      found.causes.push_back(scale_cause(trial_.evidence(), best.scale, best.steps.empty()));
    return found;
  }

 private:
  static constexpr std::size_t fewest_places = 12;

  [[nodiscard]] std::vector<UndoSequence> extended(const std::vector<UndoSequence>& sequences,
                                                   const Candidates& steps) const {
    constexpr std::size_t most_sequences = 50000;
    std::vector<UndoSequence> longer;
    for (const UndoSequence& sequence : sequences) {
      throw_if_stopped(trial_.evidence().stop);
      for (const Candidate& step : steps) {
        if (longer.size() == most_sequences ||
            std::ranges::count(sequence.steps, step.kind(), &Candidate::kind) > 0)
          continue;
        UndoSequence next{sequence.steps, sequence.steps.empty()
                                              ? step.hypothesis.undo
                                              : in_turn(sequence.undo, step.hypothesis.undo,
                                                        trial_.evidence().expected.size())};
        next.steps.push_back(&step);
        longer.push_back(measured(std::move(next)));
      }
    }
    return longer;
  }

  [[nodiscard]] UndoSequence measured(UndoSequence sequence) const {
    const Hypothesis hypothesis{.undo = std::cref(sequence.undo)};
    std::vector<Complex> expected;
    std::vector<Complex> ratios;
    for (const Index i : places_) {
      const Recovered value = trial_.recovered(hypothesis, i);
      if (value) ratios.push_back(*value / expected.emplace_back(trial_.evidence().expected[i]));
    }
    if (ratios.size() < std::max(fewest_places, places_.size() / 3)) return sequence;
    const auto misfit_under = [&](Complex scale) {
      std::vector<double> errors(ratios.size());
      for (std::size_t i = 0; i < ratios.size(); ++i)
        errors[i] = modulus(expected[i] * (ratios[i] / scale - 1.0));
      // Of two undos that fit, the one that gives up nothing is the better.
      return median(errors) * (ratios.size() < places_.size() ? 2 : 1);
    };
    sequence.misfit = misfit_under(1);
    Complex scale = median(ratios);
    if (scales_ == Scales::none || !std::isnormal(modulus(scale))) return sequence;
    if (std::abs(scale.imag()) < 0.05 * std::abs(scale.real())) scale = scale.real();
    if (!(misfit_under(scale) < largest_share_left * sequence.misfit)) return sequence;
    if (scales_ == Scales::conventional) scale = nearest_conventional_scale(trial_.evidence(), scale);
    if (const double misfit = misfit_under(scale); misfit < largest_share_left * sequence.misfit) {
      sequence.scale = scale;
      sequence.misfit = misfit;
    }
    return sequence;
  }

  Trial& trial_;
  Scales scales_;
  std::vector<Index> places_;
  /// The median distance of the expected values from their median.
  double spread_ = 0;
};

template <class Test>
Candidates undoable_among(Candidates candidates, const Trial& trial, const Test& is_wanted) {
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return candidate.trial != &trial || candidate.family->method == Family::Method::local ||
           !candidate.hypothesis.undo || !candidate.hypothesis.remade.empty() || !is_wanted(candidate.kind());
  });
  return candidates;
}

template <class First, class Other>
std::optional<Approximation> nearest(const Candidates& candidates, Trial& trial, const First& may_be_first,
                                     const Other& may_follow, std::size_t most_steps,
                                     ApproximationSearch::Scales scales) {
  Trial reshaped(trial.evidence().in_expected_shape());
  const Candidates others =
      undoable_among(proposed(reshaped, {Family::Method::enumerated}), reshaped, may_follow);
  return ApproximationSearch(trial, scales)
      .run(undoable_among(candidates, trial, may_be_first), others, most_steps);
}

}  // namespace

std::optional<Approximation> nearest_causes(const Candidates& candidates, Trial& trial) {
  // Offsets that are fitted to each row remove some of any difference.
  const auto may_be_first = [](CauseKind kind) { return kind != CauseKind::non_hermitian; };
  const auto may_follow = [](CauseKind kind) {
    return kind == CauseKind::conjugate || kind == CauseKind::shift || kind == CauseKind::transposed;
  };
  return nearest(candidates, trial, may_be_first, may_follow, 2, ApproximationSearch::Scales::any);
}

std::optional<Approximation> nearest_accepted_causes(const Candidates& candidates, Trial& trial) {
  const auto is_accepted = [&](CauseKind kind) { return trial.evidence().accepts(kind); };
  return nearest(candidates, trial, is_accepted, is_accepted, 3,
                 is_accepted(CauseKind::scale) ? ApproximationSearch::Scales::conventional
                                               : ApproximationSearch::Scales::none);
}

}  // namespace fftscope
