#pragma once

#include <variant>

#include "core/diagnosis/diagnosis.hpp"

namespace fftscope {

/// The name of an engine that is to run, or a run that has been made.
using Side = std::variant<std::string, Run>;

/// The name of the engine, or the source of the file.
inline const std::string& source_of(const Side& side) {
  const Run* run = std::get_if<Run>(&side);
  return run != nullptr ? run->engine : std::get<std::string>(side);
}

inline bool is_live(const Side& side) { return std::holds_alternative<std::string>(side); }

/// A loaded array as a side.
Run file_run(const std::string& source, const Array& values);

/// The user's own result of the same computation, in a higher precision.
struct GivenReference {
  std::string source;
  /// Empty if none was given.
  Array values;
};

/// What the earlier steps of a series show of one step. Sizes are multiples of one transform's rounding.
struct History {
  /// The limit that the difference has jumped above, after it had been steady for some steps.
  double fail_above = no_upper_limit;
  /// What rounding may have grown to. A cause is proved if it leaves no more than that.
  double rounding_so_far = 1;
  /// How many times its earlier level the difference is; NaN if there is no earlier level.
  double rise = NAN;
  /// A difference that grew little by little can take any form, so no cause is looked for in it.
  bool grew_gradually = false;
  /// It rose by no more than a correct program's can, as when a few values cross a threshold.
  bool rose_slightly = false;
};

/// A relative difference from which two runs have diverged, and may do anything.
inline constexpr double diverged = 1e-2;

/// Sides whose arrays are in memory, or engines that are to compute them, and all that is known of them.
struct ArrayRequest {
  /// What to compute, or what is known of how the files among the sides were made.
  Experiment experiment;
  /// The input is empty if it is not known.
  Operands operands;
  std::vector<Side> sides;
  /// How often a live engine executes each plan. The default depends on the engine.
  std::optional<int> executions;
  /// Keeps every stage, which a window needs. Otherwise only the output and the first mismatch
  /// stay.
  bool keeps_stages = false;
  /// Also keeps a multi-GPU engine's stages in the order in which they are stored.
  bool with_permuted = false;
  /// If not empty, only these stages are computed, once and as fast as possible, and nothing is judged.
  std::vector<Stage> preview;
  /// A sentence for each thing that could not be read, matched or run. Any of them forbids a pass.
  std::vector<std::string> left_out;
  /// Why no difference between the sides would prove a bug; empty if one would.
  std::string obstacle;
  std::vector<std::string> notes;
  /// Conventions that are known to differ between the sides. Each is undone, and the rest is judged.
  std::vector<CauseKind> accepted;
  /// If given, it takes the place of the reference that would be computed from an input.
  GivenReference reference;
  /// The limits that a spread or a lockstep has measured.
  Limits limits;
  /// Set for a step of a series.
  std::optional<History> history;
  /// What was seen to go wrong while the results were made. Any makes a mismatch, whatever their values.
  std::vector<Cause> faults;
  /// No transform of the input gives the results, so it shows only how large their rounding can be.
  bool input_is_set_aside = false;
  /// Of an experiment with steps, the only one that is judged and shown, counted from 0.
  std::optional<std::size_t> only_step;
};

}  // namespace fftscope
