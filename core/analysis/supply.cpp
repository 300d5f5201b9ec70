#include "core/analysis/supply.hpp"

#include "core/analysis/stage_feed.hpp"

namespace fftscope {

Supply::Supply(std::shared_ptr<StageFeed> feed) : run_(feed->summary()), feed_(std::move(feed)) {}

Supply::Supply(std::shared_ptr<EngineWorker> worker, EngineJob job)
    : Supply(local_feed(std::move(worker), std::move(job))) {}

Supply::~Supply() = default;

bool Supply::receive(const std::stop_token& stop) {
  if (!feed_) return false;
  std::optional<StageFeed::Delivery> delivery = feed_->next(stop);
  auto stages = std::move(run_.stages);
  run_ = feed_->summary();
  run_.stages = std::move(stages);
  if (!delivery) return false;
  run_.stages[delivery->stage] = std::move(delivery->values);
  if (delivery->limits) limits_[delivery->stage] = std::move(*delivery->limits);
  return true;
}

const StageValues* Supply::await(Stage stage, const std::stop_token& stop) {
  while (!run_.stages.contains(stage)) {
    if (!receive(stop)) return nullptr;
  }
  return &run_.stages.at(stage);
}

void Supply::finish(const std::stop_token& stop) {
  while (receive(stop)) continue;
}

}  // namespace fftscope
