#pragma once

#include <chrono>
#include <list>
#include <stop_token>

#include "core/engine/remote/link_status.hpp"
#include "core/engine/remote/machine.hpp"
#include "core/engine/remote/message.hpp"

namespace fftscope::remote {

/// How many operands a server keeps. The client says which to forget, so it knows which to send again.
inline constexpr std::size_t most_operands = 64;

/// One connection to a server, which carries any number of exchanges. Thread-safe.
class Link {
 public:
  /// Connects in the background, on a thread that lives until the link is closed or lost.
  static std::shared_ptr<Link> open(const Machine& machine, std::chrono::duration<double> timeout);

  [[nodiscard]] LinkStatus status() const;
  /// Ends the command, and fails every exchange with this reason.
  void close(const std::string& reason);

 private:
  friend class Exchange;

  void listen(const Machine& machine, std::chrono::duration<double> timeout);
  void deliver(Message message);
  /// The caller of these two holds the lock.
  void send(Message message);
  void send_operands(const std::map<ArrayKey, Storage>& operands);

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::stop_source stop_;
  LinkStatus status_;
  /// Nothing is written before the greeting, where it might be taken for a password.
  std::vector<Message> unsent_;
  std::optional<MessageWriter> writer_;
  /// The operands that the server holds, the most recently used first.
  std::list<ArrayKey> operands_;
  std::uint64_t exchanges_ = 0;
  std::map<std::uint64_t, std::deque<Message>> inboxes_;
};

/// A request to a server, and the messages that follow from it. Destroying it cancels the work.
class Exchange {
 public:
  /// Sends those of the operands that the server lacks, and then the request.
  Exchange(std::shared_ptr<Link> link, Topic topic, Json request,
           const std::map<ArrayKey, Storage>& operands = {});
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  void send(Topic topic, Json body = {});
  [[nodiscard]] bool has_message() const;
  /// Throws EngineError if the link is lost or the server reports an error, and Cancelled.
  Message receive(const std::stop_token& stop);

 private:
  std::shared_ptr<Link> link_;
  std::uint64_t number_ = 0;
};

}  // namespace fftscope::remote
