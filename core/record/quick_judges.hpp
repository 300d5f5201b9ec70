#pragma once

#include <future>

#include "core/record/quick_judge.hpp"
#include "core/record/reported_call.hpp"
#include "core/system/task_thread.hpp"

namespace fftscope {

/// Judges several calls at once, each on one core, which is far quicker than one call on all cores.
class QuickJudges {
 public:
  struct Judged {
    ReportedCall call;
    /// Nothing unless the call has passed.
    std::optional<Assessment> assessment;
  };

  /// With no threads, each call is judged as it is added.
  explicit QuickJudges(int threads) : workers_(threads) {}

  void add(ReportedCall call);
  /// The calls come in the order in which they were added. It waits only if `must_have_all`, or while too
  /// many are being judged.
  std::optional<Judged> next(bool must_have_all);

 private:
  struct Worker {
    std::shared_ptr<QuickJudge> judge = std::make_shared<QuickJudge>();
    std::optional<TaskThread> thread;
  };
  struct Pending {
    ReportedCall call;
    std::future<std::optional<Assessment>> assessment;
  };

  QuickJudge own_judge_;
  std::deque<Worker> workers_;
  std::deque<Pending> pending_;
  std::size_t pending_bytes_ = 0;
  std::size_t turn_ = 0;
};

}  // namespace fftscope
