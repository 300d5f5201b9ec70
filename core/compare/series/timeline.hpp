#pragma once

#include "core/compare/array_request.hpp"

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

/// One dump, call or round of a computation that several sides made.
struct Step {
  std::string name;
  /// Steps that hold the same variable at different times share this, as in "it#-guess.npy".
  std::string quantity;
  /// The places in the timeline's `sides` of those that lack it.
  std::vector<std::size_t> absent;
  /// Changes whenever the step's values do.
  std::uint64_t version = 0;
  /// The size of its largest array.
  Index bytes = 0;

  bool operator==(const Step&) const = default;
};

/// How far apart the sides of one step are. This is what a series follows.
struct Separation {
  /// The ratio to the bounds of one transform.
  double excess = NAN;
  Difference difference;
  Index elements = 0;
};

/// What one step shows by itself. Sizes are NaN where there is nothing to measure, as beside a NaN.
struct StepMeasure {
  /// Without regard to the other steps, and with no cause looked for.
  Verdict verdict = Verdict::inconclusive;
  Separation separation;
  /// The relative L2 difference between the two sides that matter most.
  double difference = NAN;
  /// Each side's relative L2 error, where there is a reference.
  std::vector<double> errors;
  /// The relative L2 difference, or error, up to which it would pass.
  double limit = NAN;
  /// Why it could not be read; empty if it could.
  std::string complaint;

  /// The largest error against a reference, or else the difference.
  [[nodiscard]] double size() const;
};

struct StepResult : Step {
  /// Every side has it, and it could be read.
  [[nodiscard]] bool is_whole() const { return absent.empty() && measure.complaint.empty(); }

  StepMeasure measure;
  History history;
  Verdict verdict = Verdict::inconclusive;
};

/// The steps of a series in order, with their figures and verdicts once they are judged. It holds no array: a
/// step's arrays are loaded only when they are asked for.
struct Timeline {
  [[nodiscard]] const StepResult& deciding_step() const { return steps.at(deciding); }
  /// The places of each quantity's whole steps, in the order in which the quantities first appear.
  [[nodiscard]] std::vector<std::vector<std::size_t>> quantities() const;
  /// Loads one step as a request that carries its History. Throws InputError.
  [[nodiscard]] ArrayRequest request_for(const StepResult& step) const;
  /// Sentences on the steps that a side lacks, or that could not be read.
  [[nodiscard]] std::vector<std::string> gaps() const;
  /// Fills in what follows from the steps' verdicts and figures.
  void conclude();

  /// What sentences call each side, and after them any reference.
  std::vector<std::string> sides;
  /// What sentences call a step: "dump", "round", "call" or "step".
  std::string noun;
  std::vector<StepResult> steps;
  /// Loads a step from the sides that have it. Threads may call it at the same time. Throws InputError.
  std::function<ArrayRequest(const Step&)> load;
  std::vector<std::string> notes;
  /// Further columns of a table of the steps, and the cells of the step at a place.
  std::vector<std::string> detail_names;
  std::function<std::vector<std::string>(std::size_t)> details;

  /// The worst verdict among the whole steps.
  Verdict worst = Verdict::identical;
  /// The first mismatch, or else the steepest sudden rise, or the first step in doubt, or the last one.
  std::size_t deciding = 0;
  /// A steep rise before the first mismatch, in which no fault could be proved.
  std::optional<std::size_t> earlier_jump;
  /// The step at which the sides are furthest apart.
  std::size_t largest = 0;
  Growth growth = Growth::none;
  /// The step that jumps, or else the last one of the quantity that grows most.
  std::size_t growth_end = 0;
  /// The step of that quantity that it grew from.
  std::size_t growth_start = 0;
  /// Of exponential growth: how many of that quantity's steps make the difference ten times as large.
  double tenfold_steps = 0;
};

}  // namespace fftscope
