#pragma once

#include "core/diagnosis/hypothesis.hpp"

namespace fftscope {

/// How a hypothesis fares on the sample.
struct Score {
  /// Elements that agree and are too large to do so by chance.
  Index agreeing = 0;
  Index failing = 0;
  /// Elements that are that large, whether or not they survive.
  Index telling = 0;
};

/// Tests hypotheses on one piece of evidence: first on its sample, then on the whole array.
class Trial {
 public:
  explicit Trial(Evidence evidence);

  [[nodiscard]] const Evidence& evidence() const { return evidence_; }
  /// Stops counting after `most_failures`.
  [[nodiscard]] Score score(const Hypothesis& hypothesis, Index most_failures) const;
  /// The hypothesis with each scale that would make it fit: by least squares, and ignoring outliers.
  [[nodiscard]] Hypotheses with_fitted_scales(const Hypothesis& hypothesis) const;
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
  [[nodiscard]] const Limits& limits(const Hypothesis& hypothesis) const {
    return hypothesis.limits ? *hypothesis.limits : evidence_.trusting;
  }
  [[nodiscard]] Recovered recovered(const Hypothesis& hypothesis, Index i) const;
  [[nodiscard]] Meaning undone_meaning(const Hypothesis& hypothesis) const;

  Evidence evidence_;
  View actual_;
  /// Elements that failed proofs may still visit. It bounds the time for data that defeats the sample.
  Index allowance_;
};

/// "× 6144, which is N: ...", for a constant factor between the two sides.
std::string describe_scale(const Evidence& evidence, Complex scale);
/// Whether the factor is one that conventions produce, such as N or -1.
bool is_notable_scale(const Evidence& evidence, Complex scale);

}  // namespace fftscope
