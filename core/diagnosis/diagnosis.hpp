#pragma once

#include <stop_token>

#include "core/array/precision.hpp"
#include "core/experiment/problem.hpp"
#include "core/verdict/rounding.hpp"

namespace fftscope {

/// Where a local fault is.
struct Region {
  /// Opposite corners of a box, both inside it.
  Shape first;
  Shape last;
  /// The fault is everywhere but in the box.
  bool outside = false;
  /// The elements themselves, if they are few.
  std::vector<Index> points;
};

struct Cause {
  /// One of the names in docs/causes.md.
  std::string name;
  /// What was found, in the user's terms.
  std::string detail;
  /// What to change in the code.
  std::string advice;
  /// The relative L2 difference that is left when the causes are undone, if they can be.
  std::optional<double> residual;
  std::optional<Region> region;
};

/// Two arrays that differ by more than rounding.
struct Mismatch {
  Array expected;
  /// May have another shape.
  Array actual;
  std::string expected_name = "A";
  std::string actual_name = "B";
  /// The transformed axes; empty if unknown.
  Axes axes;
  FloatFormat format = float32_format;
  /// Set when `expected` is a reference. Otherwise either side may be the wrong one.
  std::optional<Limits> limits;
  /// How a reference was made, for the hypotheses that compute it again in another way.
  std::shared_ptr<const Problem> problem;
  Stage stage = Stage::output;
};

/// A mismatch with its causes undone. The two arrays agree to within `limits`.
struct Undone {
  Array expected;
  Array actual;
  Limits limits;
};

struct Diagnosis {
  /// Never empty: `unknown` if nothing explains the difference.
  std::vector<Cause> causes;
  std::optional<Undone> undone;

  [[nodiscard]] bool is_unknown() const { return causes.front().name == "unknown"; }
};

/// Names a cause only if undoing it leaves rounding. Throws Cancelled.
Diagnosis diagnose(const Mismatch& mismatch, const std::stop_token& stop = {});

}  // namespace fftscope
