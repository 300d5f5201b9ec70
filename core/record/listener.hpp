#pragma once

#include <condition_variable>
#include <deque>
#include <list>
#include <thread>

#include "core/array/array.hpp"
#include "core/record/protocol.hpp"
#include "core/system/process.hpp"

namespace fftscope {

/// One call, as the recorder reported it.
struct ReportedCall {
  record::CallStart start;
  /// Nothing if the program ended inside the call.
  std::optional<record::CallEnd> end;
  Array input;
  Array output;
  /// There was no memory for its arrays.
  bool was_too_large = false;
};

/// Takes the calls of every thread and process of a program. While too many wait to be judged it takes no
/// more, which makes the program wait.
class Listener {
 public:
  /// Fills in the board's socket. Throws Error.
  explicit Listener(record::Board& board);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  /// Waits for a call. Nothing once `finish` was called, and all have been taken.
  std::optional<ReportedCall> next();
  /// For when the program has ended. What was sent until now is still taken. Any thread may call it.
  void finish() const;
  /// How many threads have sent calls, in all processes.
  [[nodiscard]] Index threads() const { return clients_seen_; }

 private:
  struct Client {
    Descriptor socket;
    bool has_left = false;
    std::jthread reader;
  };

  void accept_clients();
  void admit(Descriptor socket);
  void read_calls(Client& client);

  Descriptor socket_;
  /// Becomes readable on `finish`.
  Descriptor finishing_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<ReportedCall> waiting_;
  std::size_t waiting_bytes_ = 0;
  bool is_abandoned_ = false;
  bool is_done_ = false;
  std::list<Client> clients_;
  std::atomic<Index> clients_seen_ = 0;
  std::jthread acceptor_;
};

}  // namespace fftscope
