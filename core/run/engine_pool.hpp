#pragma once

#include <list>

#include "core/run/pipeline.hpp"
#include "core/system/task_thread.hpp"

namespace fftscope {

class Machines;

/// One engine on a thread of its own, with the plans and spectra that it keeps between runs.
class EngineWorker {
 public:
  explicit EngineWorker(std::string name);
  EngineWorker(const EngineWorker&) = delete;
  EngineWorker& operator=(const EngineWorker&) = delete;
  ~EngineWorker();

  /// Starts the engine if need be and calls `task`, then `done` with what either threw. Both must own what
  /// they use.
  void post(std::function<void(Engine&, Pipeline&)> task, std::function<void(std::exception_ptr)> done);
  /// The same, waiting for the task and rethrowing. A stop abandons it.
  void call(std::function<void(Engine&, Pipeline&)> task, const std::stop_token& stop);

 private:
  struct State {
    std::string name;
    std::unique_ptr<Engine> engine;
    std::optional<Pipeline> pipeline;
  };

  std::shared_ptr<State> state_;
  TaskThread thread_;
};

/// The engines in use, kept warm from one comparison to the next. Thread-safe.
class EnginePool {
 public:
  EnginePool();
  /// With engines of its own here, and the links to other machines shared.
  explicit EnginePool(std::shared_ptr<Machines> machines) : machines_(std::move(machines)) {}

  [[nodiscard]] const std::shared_ptr<Machines>& machines() const { return machines_; }
  /// An engine that a comparison names twice needs two workers, which `occurrence` tells apart.
  std::shared_ptr<EngineWorker> worker(const std::string& engine, int occurrence = 0);

 private:
  struct Entry {
    std::pair<std::string, int> key;
    std::shared_ptr<EngineWorker> worker;
  };

  std::shared_ptr<Machines> machines_;
  std::mutex mutex_;
  std::list<Entry> recent_;
};

/// Starts an engine and gives its label. Throws EngineError if it cannot run.
std::string engine_label(EnginePool& pool, const std::string& engine, const std::stop_token& stop = {});

}  // namespace fftscope
