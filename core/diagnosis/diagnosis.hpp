#pragma once

#include <stop_token>

#include "core/array/precision.hpp"
#include "core/diagnosis/amplification.hpp"
#include "core/diagnosis/cause_kind.hpp"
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
  /// What `name` spells.
  CauseKind kind = CauseKind::unknown;
  /// It was found by presuming the expected side to be the wrong one.
  bool is_in_expected = false;
  /// It is a convention, and for a scale a conventional factor, so `--accept` would clear it.
  bool could_be_accepted = false;
  /// In a study, the first run that it was found in.
  std::size_t run = 0;
};

/// With the name and the usual advice of its kind.
Cause cause_of(CauseKind kind, std::string detail);

/// What sentences call the reference, and two results that share one fault.
inline constexpr std::string_view reference_name = "the reference";
inline constexpr std::string_view shared_name = "each result";

/// Two arrays that differ by more than rounding.
struct Mismatch {
  Array expected;
  /// May have another shape.
  Array actual;
  std::string expected_name = "A";
  std::string actual_name = "B";
  /// The transformed axes; empty if unknown.
  Axes axes;
  NumberFormat format = float32_format;
  /// Set when `expected` is a reference. Otherwise either side may be the wrong one.
  std::optional<Limits> limits;
  /// How a reference was made, for the hypotheses that compute it again in another way.
  std::shared_ptr<const Problem> problem;
  Stage stage = Stage::output;
  Keep keep = Keep::complex;
  /// How many rounds of transforms made the two, where there is no reference.
  int rounds = 1;
  /// Conventions that are known to differ.
  std::vector<CauseKind> accepted;
  /// The results may come from more steps than the reference has, and so have more rounding than its limits.
  bool may_have_more_steps = false;
  /// The user gave an input that fits neither side, and need not be asked for it.
  bool input_was_tried = false;
  /// The two come from any computation at all, so an error that no cause explains need not be a transform's.
  bool is_whole_program = false;
};

/// A mismatch with its causes undone. The two arrays agree to within `limits`.
struct Undone {
  Array expected;
  Array actual;
  Limits limits;
};

struct Diagnosis {
  /// `unknown` if nothing explains the difference. Empty only if accepted conventions explain all of it.
  std::vector<Cause> causes;
  std::optional<Undone> undone;
  std::vector<Cause> accepted;
  /// Of an unknown difference: the causes that remove most of it, and what could have made it from rounding.
  std::vector<CauseKind> nearly;
  Amplifier amplifier = Amplifier::none;

  [[nodiscard]] bool is_unknown() const {
    return !causes.empty() && causes.front().kind == CauseKind::unknown;
  }
};

/// Names a cause only if undoing it leaves rounding, and chance would not do as much. Throws Cancelled.
Diagnosis diagnose(const Mismatch& mismatch, const std::stop_token& stop = {});

}  // namespace fftscope
