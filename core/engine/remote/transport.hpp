#pragma once

#include <chrono>
#include <stop_token>

#include "core/engine/remote/link_status.hpp"
#include "core/engine/remote/machine.hpp"
#include "core/engine/remote/message.hpp"
#include "core/system/process.hpp"

namespace fftscope::remote {

/// The user's ssh or srun as a child process, and what it prints. It is ended when this object is, or when
/// this process dies in any way.
class Transport {
 public:
  /// A machine that is silent for `timeout` is given up, unless its job waits in a queue.
  Transport(Machine machine, std::chrono::duration<double> timeout, std::stop_token stop);
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  ~Transport();

  /// Skips what a shell prints first, and keeps telling `waiting` whether the job is in a queue.
  /// Returns the server's standard input. This and `read` throw an EngineError that says what went wrong.
  Descriptor await_greeting(const std::function<void(const LinkStatus&)>& waiting);
  /// Calls `ping` now and then while it waits.
  void read(std::span<std::byte> target, const std::function<void()>& ping);

 private:
  /// Waits for one tick at most. Returns how many bytes came.
  std::size_t read_some(std::span<std::byte> target);
  void note(std::string_view printed);
  void follow_queue(std::string_view printed);
  bool read_errors();
  [[noreturn]] void explain_end();
  [[noreturn]] void fail(const std::string& complaint) const;

  Machine machine_;
  std::chrono::duration<double> timeout_;
  std::stop_token stop_;
  pid_t process_ = 0;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  Descriptor lifeline_;
  /// The end of what came on standard error, or before the greeting.
  std::string printed_;
  bool greeted_ = false;
  /// The line of standard error that has not ended yet. A scheduler's messages are looked for only on that
  /// stream.
  std::string error_line_;
  /// The scheduler's latest line while the job is queued, during which no timeout applies. Otherwise empty.
  std::string scheduler_line_;
  /// Counted in ticks, so that the time for which this process was suspended is left out.
  std::chrono::duration<double> silence_{};
  std::chrono::steady_clock::time_point last_ping_;
};

}  // namespace fftscope::remote
