#pragma once

#include "core/diagnosis/trial.hpp"

namespace fftscope {

/// A hypothesis, with the family that proposed it and the trial that can test it.
struct Candidate {
  const Family* family;
  Hypothesis hypothesis;
  /// Holds the evidence that it was proposed for.
  Trial* trial;

  [[nodiscard]] CauseKind kind() const { return family->kind; }
  [[nodiscard]] Cause cause() const;
};

using Candidates = std::vector<Candidate>;
using Methods = std::initializer_list<Family::Method>;

/// What the families with these methods propose, taking the arrays to have lain in row-major order.
Candidates proposed(Trial& trial, Methods methods);

/// What the families that depend on it propose for the other orders in which a program may have held the
/// arrays: column-major, and with the batch axes slowest.
Candidates proposed_in_other_orders(Trial& trial, Methods methods);

/// The undo of `first` and then of `second`, which was proposed for arrays of the expected shape.
Undo in_turn(Undo first, Undo second, Index expected_size);

/// A factor as a cause, which stands alone or comes on top of another.
Cause scale_cause(const Evidence& evidence, Complex scale, bool is_alone);

}  // namespace fftscope
