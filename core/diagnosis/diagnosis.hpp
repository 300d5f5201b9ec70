#pragma once

#include <stop_token>

#include "core/array/precision.hpp"
#include "core/diagnosis/cause_kind.hpp"
#include "core/run/problem.hpp"
#include "core/verdict/assessment.hpp"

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
  /// The kind that `name` names.
  CauseKind kind = CauseKind::unknown;
  /// It was found by presuming the expected side to be the wrong one.
  bool is_in_expected = false;
  /// It is a convention, and for a scale a conventional factor, so `--accept` would clear it.
  bool could_be_accepted = false;
  /// In a comparison, the first run that it was found in.
  std::size_t run = 0;
  /// More than rounding is left when it is undone, though at most a thousandth of the difference.
  bool leaves_more_than_rounding = false;
  /// If accepting it would leave values unchecked: which ones, and how to have them checked.
  std::string unchecked;
  /// Of a filter, what each frequency is multiplied by.
  Array multiplier;
};

/// With the name and the usual advice of its kind.
Cause cause_of(CauseKind kind, std::string detail);

/// A relative error below which a result may be that of an approximate method.
inline constexpr double nearly_exact = 1e-2;

/// What sentences call the reference, and two results that share one fault.
inline constexpr std::string_view reference_name = "the reference";
inline constexpr std::string_view shared_name = "each result";

/// `sentence` with a capital, if it starts with one of those two names. A file's name keeps its case.
std::string capitalised(std::string sentence);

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
  std::optional<ErrorBounds> bounds;
  /// How a reference was made, for the hypotheses that compute it again in another way.
  std::shared_ptr<const Problem> problem;
  Stage stage = Stage::output;
  Keep keep = Keep::complex;
  /// Where there is no reference, how many times the rounding of one transform the two may differ by.
  double rounds = 1;
  double tolerance = 0;
  /// The relative L2 difference that a cause may leave on top of rounding.
  double leeway = 0;
  /// Conventions that are known to differ.
  std::vector<CauseKind> accepted;
  /// The results may come from more steps than the reference has, and so have more rounding than its limits.
  bool may_have_more_steps = false;
};

/// A mismatch with its causes undone. The two arrays agree to within `bounds`.
struct Undone {
  Array expected;
  Array actual;
  ErrorBounds bounds;
};

struct Diagnosis {
  /// `unknown` if nothing explains the difference. Empty only if accepted conventions explain all of it.
  std::vector<Cause> causes;
  std::optional<Undone> undone;
  std::vector<Cause> accepted;
  /// Of an unknown difference, the causes that remove most of it.
  std::vector<CauseKind> nearly;
  /// How a correct program may have made an unknown difference from rounding; empty if no way is known.
  std::string innocent_explanation;

  [[nodiscard]] bool is_unknown() const {
    return !causes.empty() && causes.front().kind == CauseKind::unknown;
  }
};

/// Names a cause only if undoing it leaves rounding or a thousandth of the difference, and chance would not
/// do as much. Throws Cancelled.
Diagnosis diagnose(const Mismatch& mismatch, const std::stop_token& stop = {});

}  // namespace fftscope
