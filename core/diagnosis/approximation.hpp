#pragma once

#include "core/diagnosis/candidate.hpp"

/// Causes that remove most of a difference, where they need not remove all of it.
namespace fftscope {

struct Approximation {
  std::vector<Cause> causes;
  /// Undoes all of them.
  Hypothesis hypothesis;
  Trial* trial = nullptr;
};

/// Up to two causes and a scale that each remove most of what the others leave. They are hints, and prove
/// nothing.
std::optional<Approximation> nearest_causes(const Candidates& candidates, Trial& trial);

/// The same among the conventions that the evidence accepts, of which there may be three and a scale.
std::optional<Approximation> nearest_accepted_causes(const Candidates& candidates, Trial& trial);

}  // namespace fftscope
