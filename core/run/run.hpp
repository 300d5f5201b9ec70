#pragma once

#include <map>

#include "core/engine/engine.hpp"

namespace fftscope {

enum class Stage { input, spectrum, kernel_spectrum, product, edited, output };

template <>
struct Names<Stage> {
  static constexpr std::string_view noun = "stage";
  static constexpr auto values =
      name_list("input", "spectrum", "kernel-spectrum", "product", "edited", "output");
};

/// Something that one execution of a plan should not have done.
struct RepeatFailure {
  enum class Kind {
    /// Poison survived or reached the result, or in place, the input survived.
    not_written,
    /// The result is not the first execution's, bit for bit.
    differs,
    /// An input that the plan must preserve has changed.
    input_overwritten
  };

  Kind kind = Kind::differs;
  /// Counted from 1.
  int execution = 1;
  /// How many elements it affects.
  Index count = 0;
  /// That execution's result. Only the first few repeat failures of a stage keep theirs.
  Array values;
};

template <>
struct Names<RepeatFailure::Kind> {
  static constexpr std::string_view noun = "lapse";
  static constexpr auto values = name_list("not-written", "differs", "input-overwritten");
};

/// One stage as one engine produced it.
struct StageValues {
  /// From the first execution.
  Array values;
  /// The same in per-GPU order, if that was asked for and differs.
  Array permuted;
  int executions = 1;
  std::vector<RepeatFailure> repeat_failures;
};

using StageMap = std::map<Stage, StageValues>;

/// Seconds. Repeats and the downloads of inner stages are not counted.
struct Timings {
  double plan = 0;
  double upload = 0;
  double execute = 0;
  double download = 0;
};

/// What one engine, file or capture has to show for an experiment.
struct Run {
  enum class Origin { live, recorded, file };

  /// The engine's name, or the file's source.
  std::string engine;
  std::string label;
  Origin origin = Origin::live;
  /// The precision it was asked to compute in, if that is known.
  std::optional<Precision> precision;
  StageMap stages;
  Timings timings;
  Provenance provenance;
  /// Why it stopped early, if it did.
  std::string error;
  /// The error is that the engine does not offer this size or layout.
  bool refused = false;
  /// Of an experiment with steps, the stages of each part of its chain but the last, whose own are `stages`.
  std::vector<StageMap> earlier_parts;

  [[nodiscard]] std::string title() const {
    return origin == Origin::recorded ? label + " (recorded)" : label;
  }
};

}  // namespace fftscope
