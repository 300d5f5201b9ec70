#pragma once

#include <deque>

#include "core/diagnosis/candidate.hpp"

namespace fftscope {

/// Looks for the fewest causes whose undoing leaves rounding, the cheapest kinds first.
class CauseSearch {
 public:
  /// Without a reference, either side may be the wrong one, and each has its trial.
  explicit CauseSearch(const Evidence& evidence);

  [[nodiscard]] std::deque<Trial>& trials() { return trials_; }
  /// A quick search of a large array tries only single causes that need no transform.
  enum class Effort { quick, thorough };

  /// Nothing unless some causes are proved.
  std::optional<Diagnosis> run(Effort effort = Effort::thorough);
  /// The hypotheses that `run` tried and that need no transform.
  [[nodiscard]] const Candidates& cheap_candidates() const { return cheap_; }

 private:
  Candidates from_every_trial(Candidates (*propose)(Trial&, Methods), Methods methods);

  std::deque<Trial> trials_;
  Candidates cheap_;
};

/// The diagnosis that names these causes, with the residual and the undone arrays of their proof.
Diagnosis explained(std::vector<Cause> causes, Trial::Proof proof);

}  // namespace fftscope
