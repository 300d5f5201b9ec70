#pragma once

#include "core/series/series.hpp"

namespace fftscope {

/// How the difference between the sides develops over a series.
enum class Growth {
  none,
  steady,
  /// The problem amplifies any difference, rounding included.
  exponential,
  jump
};

template <>
struct Names<Growth> {
  static constexpr std::string_view noun = "growth";
  static constexpr auto values = name_list("none", "steady", "exponential", "jump");
};

/// How far apart the sides of one step are. This is what a series follows.
struct Separation {
  /// The ratio to the limits of one transform.
  double excess = NAN;
  Difference difference;
  Index elements = 0;
};

/// What one step shows by itself. Sizes are NaN where there is nothing to measure.
struct StepMeasure {
  /// On the presumption that its difference grew gradually.
  Verdict verdict = Verdict::inconclusive;
  /// It is beyond its limits, and its course decides what that means.
  bool awaits_course = false;
  /// A reference has measured its limits, so the steps before it add nothing to them.
  bool has_grown_limits = false;
  Separation separation;
  /// The relative L2 difference between the two sides that matter most.
  double difference = NAN;
  /// Each side's relative L2 error, where there is a reference.
  std::vector<double> errors;
  /// The worst side's ratio to its limits, and the relative L2 error at which it would reach them.
  double excess = NAN;
  double limit = NAN;
  /// Why it could not be read; empty if it could.
  std::string complaint;

  /// The largest error against a reference, or else the difference.
  [[nodiscard]] double size() const;
};

struct StepResult : Series::Step {
  StepMeasure measure;
  Precedent precedent;
  Verdict verdict = Verdict::inconclusive;
  /// The sides jump apart here, and the reference is too far from both to show it.
  bool sets_reference_aside = false;

  /// Every side has it, and it could be read.
  [[nodiscard]] bool is_whole() const { return absent.empty() && measure.complaint.empty(); }
  /// The relative L2 difference that rounding explains here.
  [[nodiscard]] double limit() const { return measure.limit * allowance(); }
  [[nodiscard]] int allowance() const { return measure.has_grown_limits ? 1 : precedent.allowance; }
};

/// The figures and the verdict of every step of a series. It holds no array.
struct Timeline {
  [[nodiscard]] const StepResult& deciding_step() const { return steps.at(deciding); }
  /// The places of each quantity's whole steps, in the order in which the quantities first appear.
  [[nodiscard]] std::vector<std::vector<std::size_t>> quantities() const;

  std::vector<std::string> sides;
  std::string noun;
  std::vector<StepResult> steps;
  Verdict verdict = Verdict::inconclusive;
  /// The first whole step that has the worst verdict, or the last one if all of those pass.
  std::size_t deciding = 0;
  Growth growth = Growth::none;
  /// The step that jumps, or else the last one of the quantity that grows most.
  std::size_t growth_end = 0;
  /// The step of that quantity that it grew from.
  std::size_t growth_start = 0;
  /// Of exponential growth: how many of that quantity's steps make the difference ten times as large.
  double tenfold_steps = 0;
  std::vector<std::string> notes;
};

/// Fills in what follows from the steps: the verdict, the deciding step and the growth.
void conclude(Timeline& timeline);

/// Of a study with iterations, which judges all of its rounds in one run.
Timeline timeline_of_rounds(const Study& study);

}  // namespace fftscope
