#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <stop_token>

#include "core/system/task_thread.hpp"

namespace fftscope::ui {

/// Work off the GUI thread, of which only the newest counts. Nothing ever waits for it, so it must own
/// what it uses, and touch the GUI only through `deliver`.
class LatestJob : public QObject {
  Q_OBJECT

 public:
  struct Context {
    std::stop_token stop;
    /// Calls a function on the GUI thread, unless the work has been cancelled by then.
    std::function<void(std::function<void()>)> deliver;
  };
  using Work = std::function<void(const Context&)>;

  LatestJob();
  ~LatestJob() override;

  /// Cancels what is running, and starts this work.
  void start(Work work);
  /// Lets what is running finish first, so that a stream of requests still yields results.
  void follow(Work work);
  void cancel();
  [[nodiscard]] bool busy() const { return busy_; }

 Q_SIGNALS:
  void busyChanged();
  void failed(const std::exception_ptr& error);

 private:
  /// How the worker reaches this object for as long as it exists.
  struct Mailbox {
    std::mutex mutex;
    QObject* receiver = nullptr;
    std::deque<std::function<void()>> letters;
  };

  Q_INVOKABLE void readMail();

  void finish(const std::exception_ptr& error);
  void setBusy(bool busy);

  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::unique_ptr<TaskThread> thread_;
  std::stop_source stop_;
  QElapsedTimer age_;
  Work waiting_;
  bool busy_ = false;
};

}  // namespace fftscope::ui
