#include "ui/model/latest_job.hpp"

namespace fftscope::ui {

LatestJob::LatestJob() { mailbox_->receiver = this; }

LatestJob::~LatestJob() {
  stop_.request_stop();
  const std::scoped_lock lock(mailbox_->mutex);
  mailbox_->receiver = nullptr;
  mailbox_->letters.clear();
}

void LatestJob::start(Work work) {
  constexpr qint64 patienceMs = 300;
  stop_.request_stop();
  stop_ = {};
  waiting_ = nullptr;
  // Work that is stuck in a call that cannot be interrupted keeps its thread.
  if (!thread_ || (!thread_->idle() && age_.hasExpired(patienceMs))) thread_ = std::make_unique<TaskThread>();
  if (thread_->idle()) age_.start();

  Context context{stop_.get_token()};
  context.deliver = [mailbox = mailbox_, stop = context.stop](std::function<void()> function) {
    const std::scoped_lock lock(mailbox->mutex);
    if (mailbox->receiver == nullptr) return;
    mailbox->letters.emplace_back([stop, function = std::move(function)] {
      if (!stop.stop_requested()) function();
    });
    QMetaObject::invokeMethod(mailbox->receiver, "readMail", Qt::QueuedConnection);
  };
  thread_->post([this, context, work = std::move(work)] {
    std::exception_ptr error;
    try {
      if (!context.stop.stop_requested()) work(context);
    } catch (...) {
      error = std::current_exception();
    }
    context.deliver([this, error = std::move(error)] { finish(error); });
  });
  setBusy(true);
}

void LatestJob::readMail() {
  std::unique_lock lock(mailbox_->mutex);
  const auto letter = std::move(mailbox_->letters.front());
  mailbox_->letters.pop_front();
  lock.unlock();
  letter();
}

void LatestJob::follow(Work work) {
  if (busy_) {
    waiting_ = std::move(work);
  } else {
    start(std::move(work));
  }
}

void LatestJob::cancel() {
  stop_.request_stop();
  waiting_ = nullptr;
  setBusy(false);
}

void LatestJob::finish(const std::exception_ptr& error) {
  if (waiting_) return start(std::exchange(waiting_, nullptr));
  busy_ = false;
  if (error) Q_EMIT failed(error);
  Q_EMIT busyChanged();
}

void LatestJob::setBusy(bool busy) {
  if (std::exchange(busy_, busy) != busy) Q_EMIT busyChanged();
}

}  // namespace fftscope::ui
