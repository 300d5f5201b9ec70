#include "core/analysis/stage_feed.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include "core/analysis/limit_tracker.hpp"
#include "core/array/error.hpp"
#include "core/engine/engine_name.hpp"
#include "core/experiment/reference.hpp"
#include "core/experiment/single_transform.hpp"

namespace fftscope {
namespace {

Provenance with_host(Provenance provenance) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  provenance["host"] = host.data();
  provenance["date"] = fmt::format("{:%Y-%m-%d %H:%M:%S} UTC", fmt::gmtime(std::time(nullptr)));
  return provenance;
}

/// The reference computes a single transform straight from its description, and keeps it complex.
Timings run_directly(const Problem& problem, const StageObserver& observer) {
  if (observer.wants(Stage::input))
    observer.receive(Stage::input, {problem.presented(Stage::input, problem.input)});
  const auto start = std::chrono::steady_clock::now();
  StageValues output{exact_single_transform(problem)};
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  observer.receive(Stage::output, std::move(output));
  return {.execute = elapsed.count()};
}

/// What an engine's thread shares with its feed.
struct StageChannel {
  template <class Change>
  void update(const Change& change) {
    const std::scoped_lock lock(mutex);
    change();
    changed.notify_all();
  }

  void wait_for_demand(int lead) {
    std::unique_lock lock(mutex);
    changed.wait(lock, stop.get_token(), [&] { return std::ssize(deliveries) < lead + (wanted ? 1 : 0); });
    throw_if_stopped(stop.get_token());
  }

  void produce(const Order& order, Engine& engine, Pipeline& pipeline) {
    update([&] { summary.label = engine.label(); });
    const bool is_direct = EngineName::kind_of(order.engine) == EngineName::Kind::reference &&
                           is_single_transform(order.problem->experiment);
    std::optional<LimitTracker> tracker;
    StageObserver observer{[&](Stage stage) { return tracker || order.stages.contains(stage); }};
    observer.receive = [&](Stage stage, StageValues values) {
      auto limits = tracker ? std::optional(tracker->next(stage, values.values)) : std::nullopt;
      if (!order.stages.contains(stage) && values.lapses.empty()) return;
      if (is_direct) values.values = order.problem->kept(stage, values.values);
      update([&] { deliveries.push_back({stage, std::move(values), std::move(limits)}); });
      wait_for_demand(order.lead);
    };
    if (order.limits_for) {
      tracker.emplace(*order.problem, *order.limits_for);
      observer.receive_uncropped = [&](const Array& whole) { tracker->note_uncropped(whole); };
    }
    PipelineOptions options = order.options;
    options.stop = stop.get_token();
    wait_for_demand(order.lead);
    Timings timings;
    try {
      timings = is_direct ? run_directly(*order.problem, observer)
                          : pipeline.run(*order.problem, options, observer);
    } catch (const Unsupported&) {
      update([&] { summary.refused = true; });
      throw;
    }
    update([&] {
      summary.timings = timings;
      summary.provenance = with_host(engine.provenance());
    });
  }

  std::mutex mutex;
  std::condition_variable_any changed;
  std::stop_source stop;
  std::deque<StageFeed::Delivery> deliveries;
  bool wanted = false;
  bool ended = false;
  /// Everything but the stages.
  Run summary;
};

class LocalFeed : public StageFeed {
 public:
  LocalFeed(std::shared_ptr<EngineWorker> worker, Order order) : worker_(std::move(worker)) {
    channel_->summary = ordered_run(order);
    worker_->post([channel = channel_, order = std::move(order)](
                      Engine& engine, Pipeline& pipeline) { channel->produce(order, engine, pipeline); },
                  [channel = channel_](const std::exception_ptr& error) {
                    channel->update([&] {
                      channel->summary.error = error ? message_of(error) : "";
                      channel->ended = true;
                    });
                  });
  }
  ~LocalFeed() override { channel_->stop.request_stop(); }

  std::optional<Delivery> next(const std::stop_token& stop) override {
    StageChannel& channel = *channel_;
    std::unique_lock lock(channel.mutex);
    channel.wanted = true;
    channel.changed.notify_all();
    channel.changed.wait(lock, stop, [&] { return channel.ended || !channel.deliveries.empty(); });
    channel.wanted = false;
    throw_if_stopped(stop);
    if (channel.deliveries.empty()) return std::nullopt;
    Delivery delivery = std::move(channel.deliveries.front());
    channel.deliveries.pop_front();
    channel.changed.notify_all();
    return delivery;
  }

  [[nodiscard]] Run summary() const override {
    const std::scoped_lock lock(channel_->mutex);
    return channel_->summary;
  }

 private:
  std::shared_ptr<EngineWorker> worker_;
  std::shared_ptr<StageChannel> channel_ = std::make_shared<StageChannel>();
};

}  // namespace

Run ordered_run(const Order& order) {
  return {.engine = order.engine, .label = order.engine, .precision = order.problem->precision()};
}

std::unique_ptr<StageFeed> local_feed(std::shared_ptr<EngineWorker> worker, Order order) {
  return std::make_unique<LocalFeed>(std::move(worker), std::move(order));
}

}  // namespace fftscope
