#include "core/run/stage_source.hpp"

#include "core/run/stage_feed.hpp"

namespace fftscope {

StageSource::StageSource(std::shared_ptr<StageFeed> feed) : run_(feed->summary()), feed_(std::move(feed)) {}

StageSource::StageSource(std::shared_ptr<EngineWorker> worker, EngineJob job)
    : StageSource(local_feed(std::move(worker), std::move(job))) {}

StageSource::~StageSource() = default;

bool StageSource::receive(const std::stop_token& stop) {
  if (!feed_) return false;
  std::optional<StageFeed::Delivery> delivery = feed_->next(stop);
  auto stages = std::move(run_.stages);
  run_ = feed_->summary();
  run_.stages = std::move(stages);
  if (!delivery) return false;
  run_.stages[delivery->stage] = std::move(delivery->values);
  if (delivery->bounds) bounds_[delivery->stage] = std::move(*delivery->bounds);
  return true;
}

const StageValues* StageSource::await(Stage stage, const std::stop_token& stop) {
  while (!run_.stages.contains(stage)) {
    if (!receive(stop)) return nullptr;
  }
  return &run_.stages.at(stage);
}

Run StageSource::summary() const {
  return {run_.engine,  run_.label,      run_.origin, run_.precision, {},
          run_.timings, run_.provenance, run_.error,  run_.refused};
}

StageMap StageSource::take_part(std::size_t place, bool is_last, const std::stop_token& stop) {
  if (!feed_ && !is_last) return place < run_.earlier_parts.size() ? run_.earlier_parts[place] : StageMap();
  await(Stage::output, stop);
  return std::exchange(run_.stages, {});
}

void StageSource::finish(const std::stop_token& stop) {
  while (receive(stop)) continue;
}

}  // namespace fftscope
