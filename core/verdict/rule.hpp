#pragma once

#include <limits>
#include <span>
#include <string>

#include "core/api/enums.hpp"
#include "core/array/words.hpp"

/// The one rule by which every verdict is reached. docs/verdict.md explains it.
namespace fftscope {

template <>
struct Names<Verdict> {
  static constexpr std::string_view noun = "verdict";
  static constexpr auto values = name_list("identical", "rounding", "inconclusive", "mismatch");
};

constexpr bool passes(Verdict verdict) { return verdict <= Verdict::rounding; }

/// How it is known what a correct result may err by.
enum class LimitSource { none, theory, tolerance, reference, measurement, history };

template <>
struct Names<LimitSource> {
  static constexpr std::string_view noun = "source of limits";
  static constexpr auto values =
      name_list("none", "theory", "tolerance", "reference", "measurement", "history");
};

inline constexpr double no_upper_limit = std::numeric_limits<double>::infinity();

/// The excess up to which a difference passes, and that beyond which it is a bug. The default is for two
/// results of which nothing is known.
struct Limits {
  double pass_below = 1;
  double fail_above = no_upper_limit;
  LimitSource source = LimitSource::none;
  /// Both sides were handed the same numbers, and have made no transform since.
  bool share_a_start = false;

  bool operator==(const Limits&) const = default;
};

/// What was found of one result, beside another result or a reference.
struct Findings {
  /// The largest ratio of an error to its bound.
  double excess = 0;
  bool are_equal = false;
  /// A NaN on one side, another shape, or a plan that was misused or does not repeat itself.
  bool has_fault = false;
  bool has_proved_cause = false;
};

/// Sentences that each name something that was not read, matched, judged or run.
using LeftOut = std::span<const std::string>;

/// A mismatch is proved, and a pass is earned. Everything else is inconclusive.
constexpr Verdict decide(const Findings& findings, const Limits& limits, LeftOut left_out) {
  if (findings.has_fault || findings.has_proved_cause || findings.excess > limits.fail_above)
    return Verdict::mismatch;
  if (!left_out.empty() || !(findings.excess <= limits.pass_below)) return Verdict::inconclusive;
  return findings.are_equal ? Verdict::identical : Verdict::rounding;
}

/// A whole is as bad as its worst part, and earns no pass while anything is left out of it.
constexpr Verdict decide(Verdict worst_part, LeftOut left_out) {
  return passes(worst_part) && !left_out.empty() ? Verdict::inconclusive : worst_part;
}

}  // namespace fftscope
