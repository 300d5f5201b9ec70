#pragma once

#include "core/run/stage_source.hpp"

namespace fftscope {

/// Where a StageSource's stages come from while they are computed: an engine here, or one on another machine.
/// Destroying it stops the engine without waiting for it.
class StageFeed {
 public:
  struct Delivery {
    Stage stage;
    StageValues values;
    std::optional<ErrorBounds> bounds;
  };

  StageFeed() = default;
  StageFeed(const StageFeed&) = delete;
  StageFeed& operator=(const StageFeed&) = delete;
  virtual ~StageFeed() = default;

  /// Waits for the next stage. Nothing once the run has ended, or failed. Throws only Cancelled.
  virtual std::optional<Delivery> next(const std::stop_token& stop) = 0;
  /// All that is known of the run so far, but for its stages.
  [[nodiscard]] virtual Run summary() const = 0;
};

/// A run that has not started.
Run run_before_start(const EngineJob& job);

/// Starts a job in this process or in another. `occurrence` is as in EnginePool::worker.
std::unique_ptr<StageFeed> started_feed(EnginePool& pool, const EngineJob& job, int occurrence);
std::unique_ptr<StageFeed> local_feed(std::shared_ptr<EngineWorker> worker, EngineJob job);

}  // namespace fftscope
