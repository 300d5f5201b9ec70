#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace fftscope {

/// One thread that runs tasks in order. Destroying it never waits for a task in progress, which may be
/// inside a library call that cannot be interrupted: such a task is abandoned, and must own what it uses.
class TaskThread {
 public:
  TaskThread();
  TaskThread(const TaskThread&) = delete;
  TaskThread& operator=(const TaskThread&) = delete;
  ~TaskThread();

  /// Tasks must not throw.
  void post(std::function<void()> task);
  [[nodiscard]] bool idle() const;

  /// Waits until the threads of all destroyed TaskThreads have ended. Programs exit without this.
  static void wait_for_abandoned();

 private:
  struct Queue {
    std::mutex mutex;
    std::condition_variable changed;
    std::deque<std::function<void()>> tasks;
    bool busy = false;
    bool closed = false;
  };

  static void serve(Queue& queue);

  std::shared_ptr<Queue> queue_;
};

/// For a library call: engines end on threads of their own, which must not outlive the call that started
/// them. Declare it before the engines.
struct WaitForAbandonedTasks {
  WaitForAbandonedTasks() = default;
  WaitForAbandonedTasks(const WaitForAbandonedTasks&) = delete;
  WaitForAbandonedTasks& operator=(const WaitForAbandonedTasks&) = delete;
  ~WaitForAbandonedTasks() { TaskThread::wait_for_abandoned(); }
};

}  // namespace fftscope
