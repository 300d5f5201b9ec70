#pragma once

#include <set>

#include "core/analysis/lab.hpp"
#include "core/array/precision.hpp"
#include "core/verdict/rounding.hpp"

namespace fftscope {

/// What a live engine is to compute for a Supply.
struct EngineJob {
  std::string engine;
  std::shared_ptr<const Problem> problem;
  PipelineOptions options;
  std::set<Stage> stages;
  /// How many stages it may compute before they are asked for. With none, host engines take turns.
  int lead = 0;
  /// Set for the reference, which then gives limits for results in this format.
  std::optional<NumberFormat> limits_for;
};

class StageFeed;

/// The stages of one run, in order: from an engine as it computes them, or from a finished run.
class Supply {
 public:
  explicit Supply(Run finished) : run_(std::move(finished)) {}
  explicit Supply(std::shared_ptr<StageFeed> feed);
  Supply(std::shared_ptr<EngineWorker> worker, EngineJob job);
  Supply(const Supply&) = delete;
  Supply& operator=(const Supply&) = delete;
  /// Stops the engine without waiting for it.
  ~Supply();

  [[nodiscard]] const Run& run() const { return run_; }
  [[nodiscard]] const Limits& limits(Stage stage) const { return limits_.at(stage); }
  /// Waits for a stage. Null if the run has none, or failed before it. Throws Cancelled.
  const StageValues* await(Stage stage, const std::stop_token& stop);
  void finish(const std::stop_token& stop);
  void drop(Stage stage) { run_.stages.erase(stage); }

 private:
  /// False once the run has ended.
  bool receive(const std::stop_token& stop);

  Run run_;
  std::map<Stage, Limits> limits_;
  std::shared_ptr<StageFeed> feed_;
};

}  // namespace fftscope
