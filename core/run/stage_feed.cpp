#include "core/run/stage_feed.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include "core/array/error.hpp"
#include "core/engine/engine_name.hpp"
#include "core/engine/remote/remote_engines.hpp"
#include "core/run/bound_tracker.hpp"
#include "core/run/reference.hpp"
#include "core/run/single_transform.hpp"
#include "core/run/steps/chain_pipeline.hpp"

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

  void deliver(StageFeed::Delivery delivery, int lead) {
    update([&] { deliveries.push_back(std::move(delivery)); });
    wait_for_demand(lead);
  }

  Timings run_problem(const EngineJob& job, Pipeline& pipeline, const PipelineOptions& options) {
    const Problem& problem = *job.chain->problem;
    const std::set<Stage>& stages = job.stages.at(0);
    const bool is_direct = EngineName::kind_of(job.engine) == EngineName::Kind::reference &&
                           is_single_transform(problem.experiment);
    std::optional<BoundTracker> tracker;
    StageObserver observer{[&](Stage stage) { return tracker || stages.contains(stage); }};
    observer.receive = [&](Stage stage, StageValues values) {
      auto bounds = tracker ? std::optional(tracker->next(stage, values.values)) : std::nullopt;
      if (!stages.contains(stage) && values.repeat_failures.empty()) return;
      if (is_direct) values.values = problem.kept(stage, values.values);
      deliver({stage, std::move(values), std::move(bounds)}, job.lead);
    };
    if (job.bounds_for) {
      tracker.emplace(problem, *job.bounds_for);
      observer.receive_uncropped = [&](const Array& whole) { tracker->note_uncropped(whole); };
    }
    return is_direct ? run_directly(problem, observer) : pipeline.run(problem, options, observer);
  }

  void produce(const EngineJob& job, Engine& engine, Pipeline& pipeline) {
    update([&] { summary.label = engine.label(); });
    PipelineOptions options = job.options;
    options.stop = stop.get_token();
    const auto receive = [&](Stage stage, StageValues values) {
      deliver({stage, std::move(values)}, job.lead);
    };
    wait_for_demand(job.lead);
    Timings timings;
    try {
      timings = job.chain->problem ? run_problem(job, pipeline, options)
                                   : run_steps(engine, *job.chain, job.stages, options, receive);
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
  LocalFeed(std::shared_ptr<EngineWorker> worker, EngineJob job) : worker_(std::move(worker)) {
    channel_->summary = run_before_start(job);
    worker_->post([channel = channel_, job = std::move(job)](
                      Engine& engine, Pipeline& pipeline) { channel->produce(job, engine, pipeline); },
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

Run run_before_start(const EngineJob& job) {
  return {.engine = job.engine, .label = job.engine, .precision = job.chain->experiment.precision};
}

std::unique_ptr<StageFeed> started_feed(EnginePool& pool, const EngineJob& job, int occurrence) {
  if (EngineName::parse(job.engine).is_in_another_process())
    return remote_feed(*pool.machines(), job, occurrence);
  return local_feed(pool.worker(job.engine, occurrence), job);
}

std::unique_ptr<StageFeed> local_feed(std::shared_ptr<EngineWorker> worker, EngineJob job) {
  return std::make_unique<LocalFeed>(std::move(worker), std::move(job));
}

}  // namespace fftscope
