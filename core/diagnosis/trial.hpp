#pragma once

#include "core/diagnosis/hypothesis.hpp"

namespace fftscope {

/// How a hypothesis fares on the sample.
struct Score {
  /// Elements that agree and are too large to do so by chance.
  Index agreeing = 0;
  Index failing = 0;
  /// Elements that are that large, whether or not they survive.
  Index significant = 0;
};

/// Tests hypotheses on one piece of evidence: first on its sample, then on the whole array.
class Trial {
 public:
  explicit Trial(Evidence evidence);

  [[nodiscard]] const Evidence& evidence() const { return evidence_; }
  /// Stops counting after `most_failures`.
  [[nodiscard]] Score score(const Hypothesis& hypothesis, Index most_failures) const;
  /// Whether more than one element is too large to agree by chance.
  [[nodiscard]] bool has_several_large_values() const;
  /// The hypothesis with each scale that would make it fit: by least squares, and ignoring outliers.
  [[nodiscard]] Hypotheses with_fitted_scales(const Hypothesis& hypothesis) const;
  /// The hypothesis that the actual values are also `scale` times too large.
  [[nodiscard]] Hypothesis with_scale(Hypothesis hypothesis, Complex scale) const;
  /// The factor that the hypothesis leaves at a few large elements, if it is roughly the same at each.
  [[nodiscard]] std::optional<Complex> common_ratio(const Hypothesis& hypothesis) const;
  /// False if a few elements already show that no scale completes it, which spares fitting one.
  [[nodiscard]] bool may_need_only_a_scale(const Hypothesis& hypothesis) const;
  /// Whether the hypothesis puts right elements that a simpler one leaves wrong, and does not owe its fit to
  /// giving such elements up.
  [[nodiscard]] bool improves_on(const Hypothesis& hypothesis, const Hypothesis& simpler) const;
  /// Whether most errors in the sample are far smaller with the hypothesis than without.
  [[nodiscard]] bool mends_clearly(const Hypothesis& hypothesis) const;
  /// Element i of the expected array, as the hypothesis makes it of the actual values.
  [[nodiscard]] Recovered recovered(const Hypothesis& hypothesis, Index i) const;
  /// The evidence with the hypothesis undone in its actual values.
  [[nodiscard]] Evidence after_undoing(const Hypothesis& hypothesis) const;
  /// The actual values with the hypothesis undone. Lost elements take the expected value.
  [[nodiscard]] Array undone(const Hypothesis& hypothesis) const;

  struct Proof {
    Undone undone;
    /// The relative L2 difference that is left.
    double residual = 0;
  };
  /// Nothing unless the undo leaves only rounding.
  std::optional<Proof> prove(const Hypothesis& hypothesis);

 private:
  [[nodiscard]] const Array& target(const Hypothesis& hypothesis) const {
    return hypothesis.remade.empty() ? evidence_.expected : hypothesis.remade;
  }
  [[nodiscard]] const ErrorBounds& bounds(const Hypothesis& hypothesis) const {
    return hypothesis.bounds ? *hypothesis.bounds : evidence_.expected_bounds;
  }
  [[nodiscard]] bool has_plain_bounds() const;
  [[nodiscard]] ArrayMetadata undone_metadata(const Hypothesis& hypothesis) const;
  /// The error over its limit at element i; nothing if that element is lost.
  [[nodiscard]] std::optional<double> excess_at(const Hypothesis& hypothesis, Index i) const;
  /// How many times smaller an undo must make the difference, to be more than chance.
  [[nodiscard]] double required_gain() const;
  /// How far over their limits the elements are that the hypothesis does not give up, before it is undone.
  /// For a hypothesis that marks a region, the elements that it gives up count too.
  [[nodiscard]] double excess_of_survivors(const Hypothesis& hypothesis) const;
  [[nodiscard]] bool passes_screening(const Hypothesis& hypothesis) const;

  Evidence evidence_;
  View actual_;
  /// Elements that failed proofs may still visit. It bounds the time for data that defeats the sample.
  Index allowance_;
};

}  // namespace fftscope
