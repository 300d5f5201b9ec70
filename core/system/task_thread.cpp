#include "core/system/task_thread.hpp"

#include <atomic>

namespace fftscope {
namespace {

std::atomic<int> closing_threads = 0;

}  // namespace

TaskThread::TaskThread() : queue_(std::make_shared<Queue>()) {
  std::thread([queue = queue_] {
    serve(*queue);
    --closing_threads;
    closing_threads.notify_all();
  }).detach();
}

TaskThread::~TaskThread() {
  ++closing_threads;
  const std::scoped_lock lock(queue_->mutex);
  queue_->closed = true;
  queue_->changed.notify_one();
}

void TaskThread::post(std::function<void()> task) {
  const std::scoped_lock lock(queue_->mutex);
  queue_->tasks.push_back(std::move(task));
  queue_->changed.notify_one();
}

bool TaskThread::idle() const {
  const std::scoped_lock lock(queue_->mutex);
  return !queue_->busy && queue_->tasks.empty();
}

void TaskThread::wait_for_abandoned() {
  for (int left = closing_threads; left > 0; left = closing_threads) closing_threads.wait(left);
}

void TaskThread::serve(Queue& queue) {
  for (;;) {
    std::function<void()> task;
    {
      std::unique_lock lock(queue.mutex);
      queue.busy = false;
      queue.changed.wait(lock, [&] { return queue.closed || !queue.tasks.empty(); });
      if (queue.tasks.empty()) return;
      task = std::move(queue.tasks.front());
      queue.tasks.pop_front();
      queue.busy = true;
    }
    task();
  }
}

}  // namespace fftscope
