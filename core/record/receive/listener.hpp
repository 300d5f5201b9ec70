#pragma once

#include <condition_variable>
#include <thread>

#include "core/record/receive/thread_reader.hpp"

namespace fftscope {

/// Takes the calls of every thread and process of a program. While too many wait to be taken it reads no
/// more, which makes the program wait.
class Listener {
 public:
  /// Fills in the board's socket. Throws Error.
  explicit Listener(record::Board& board);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  /// Nothing if no call comes within that time.
  std::optional<ReportedCall> next(std::chrono::milliseconds longest_wait);
  /// For when the program has ended. What was sent until now is still taken. Any thread may call it.
  void finish();
  /// Whether `finish` was called, and all calls have been taken.
  [[nodiscard]] bool is_done() const;
  /// How many threads have sent calls, in all processes.
  [[nodiscard]] Index threads() const { return threads_; }
  [[nodiscard]] bool has_missed_ranks() const { return has_missed_ranks_; }

 private:
  struct Client {
    std::shared_ptr<RecorderSocket> socket;
    std::jthread reader;
  };

  void accept_clients();
  void admit(Descriptor socket);
  void read_calls(Client& client, const std::shared_ptr<ProcessMemory>& memory);

  Descriptor socket_;
  /// Becomes readable on `finish`.
  Descriptor finishing_;
  ProgramState program_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<ReportedCall> waiting_;
  std::size_t waiting_bytes_ = 0;
  bool is_abandoned_ = false;
  bool has_read_all_ = false;
  std::map<pid_t, std::shared_ptr<ProcessMemory>> memories_;
  /// One that has left has no socket.
  std::list<Client> clients_;
  std::atomic<Index> threads_ = 0;
  std::atomic<bool> has_missed_ranks_ = false;
  std::jthread acceptor_;
};

}  // namespace fftscope
