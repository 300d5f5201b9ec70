#include "core/run/engine_pool.hpp"

#include <utility>

#include "core/array/error.hpp"
#include "core/engine/engine_name.hpp"
#include "core/engine/remote/remote_engines.hpp"

namespace fftscope {

EngineWorker::EngineWorker(std::string name) : state_(std::make_shared<State>(State{std::move(name)})) {}

EngineWorker::~EngineWorker() {
  thread_.post([state = std::move(state_)] {});  // The engine ends on the thread that made it.
}

void EngineWorker::post(std::function<void(Engine&, Pipeline&)> task,
                        std::function<void(std::exception_ptr)> done) {
  thread_.post([state = state_, task = std::move(task), done = std::move(done)] {
    std::exception_ptr error;
    try {
      if (!state->engine) {
        state->engine = make_engine(state->name);
        state->pipeline.emplace(*state->engine);
      }
      task(*state->engine, *state->pipeline);
    } catch (...) {
      error = std::current_exception();
    }
    done(std::move(error));
  });
}

void EngineWorker::call(std::function<void(Engine&, Pipeline&)> task, const std::stop_token& stop) {
  struct Completion {
    std::mutex mutex;
    std::condition_variable_any changed;
    std::optional<std::exception_ptr> error;
  };
  const auto outcome = std::make_shared<Completion>();
  post(std::move(task), [outcome](std::exception_ptr error) {
    const std::scoped_lock lock(outcome->mutex);
    outcome->error = std::move(error);
    outcome->changed.notify_all();
  });
  std::unique_lock lock(outcome->mutex);
  if (!outcome->changed.wait(lock, stop, [&] { return outcome->error.has_value(); })) throw Cancelled();
  if (*outcome->error) std::rethrow_exception(std::exchange(*outcome->error, nullptr));
}

EnginePool::EnginePool() : EnginePool(std::make_shared<Machines>()) {}

std::shared_ptr<EngineWorker> EnginePool::worker(const std::string& engine, int occurrence) {
  constexpr std::size_t most_kept = 6;
  std::list<Entry> dropped;  // Outlives the lock, so that no worker ends under it.
  const std::scoped_lock lock(mutex_);
  const std::pair key(engine, occurrence);
  if (const auto found = std::ranges::find(recent_, key, &Entry::key); found != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, found);
  } else {
    recent_.push_front({key, std::make_shared<EngineWorker>(engine)});
  }
  if (recent_.size() > most_kept) dropped.splice(dropped.end(), recent_, std::prev(recent_.end()));
  return recent_.front().worker;
}

std::string engine_label(EnginePool& pool, const std::string& engine, const std::stop_token& stop) {
  if (EngineName::parse(engine).is_in_another_process()) return remote_label(*pool.machines(), engine, stop);
  const auto label = std::make_shared<std::string>();
  pool.worker(engine)->call([label](Engine& started, Pipeline& /*pipeline*/) { *label = started.label(); },
                            stop);
  return *label;
}

}  // namespace fftscope
