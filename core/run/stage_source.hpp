#pragma once

#include "core/array/precision.hpp"
#include "core/run/engine_pool.hpp"
#include "core/run/steps/chain.hpp"
#include "core/verdict/rounding.hpp"

namespace fftscope {

/// What a live engine is to compute for a StageSource.
struct EngineJob {
  std::string engine;
  std::shared_ptr<const Chain> chain;
  PipelineOptions options;
  WantedStages stages;
  /// How many stages it may compute before they are asked for. With none, host engines take turns.
  int lead = 0;
  /// Set for the reference, which then gives limits for results in this format.
  std::optional<NumberFormat> bounds_for;
};

class StageFeed;

/// The stages of one run, in order: from an engine as it computes them, or from a finished run.
class StageSource {
 public:
  explicit StageSource(Run finished) : run_(std::move(finished)) {}
  explicit StageSource(std::shared_ptr<StageFeed> feed);
  StageSource(std::shared_ptr<EngineWorker> worker, EngineJob job);
  StageSource(const StageSource&) = delete;
  StageSource& operator=(const StageSource&) = delete;
  /// Stops the engine without waiting for it.
  ~StageSource();

  [[nodiscard]] const Run& run() const { return run_; }
  /// The run without its stages.
  [[nodiscard]] Run summary() const;
  [[nodiscard]] const ErrorBounds& bounds(Stage stage) const { return bounds_.at(stage); }
  /// Waits for a stage. Null if the run has none, or failed before it. Throws Cancelled.
  const StageValues* await(Stage stage, const std::stop_token& stop);
  void finish(const std::stop_token& stop);
  void drop(Stage stage) { run_.stages.erase(stage); }
  /// Waits for the next wanted part of a chain, which is the one at `place`, and hands over its stages. They
  /// are incomplete if the run has failed.
  StageMap take_part(std::size_t place, bool is_last, const std::stop_token& stop);

 private:
  /// False once the run has ended.
  bool receive(const std::stop_token& stop);

  Run run_;
  std::map<Stage, ErrorBounds> bounds_;
  std::shared_ptr<StageFeed> feed_;
};

}  // namespace fftscope
