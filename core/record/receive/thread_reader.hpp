#pragma once

#include <deque>

#include "core/record/receive/distributed_calls.hpp"
#include "core/record/receive/queued_calls.hpp"
#include "core/record/receive/socket.hpp"

namespace fftscope {

/// What the readers of all threads of a program have in common.
struct ProgramState {
  SiteTable sites;
  DistributedCalls distributed;
  bool has_replies = false;
  std::atomic<bool> has_ended = false;
};

/// Turns the messages of one thread of the program into calls.
class ThreadReader {
 public:
  ThreadReader(std::shared_ptr<RecorderSocket> socket, std::shared_ptr<ProcessMemory> memory,
               ProgramState& program)
      : socket_(std::move(socket)), memory_(std::move(memory)), program_(program), queued_(memory_) {}

  /// Waits for a call. Nothing once the thread has ended.
  std::optional<ReportedCall> next();

 private:
  /// What a C2R transform left in its input.
  struct Scratch {
    std::uint64_t address = 0;
    std::uint64_t hash = 0;
    Index call = 0;
  };

  /// These say whether the stream goes on.
  bool read_message();
  bool read_native_call(record::Message message);
  bool read_described_call();
  bool read_array(NativeCall& call, record::Side side);

  void finish(NativeCall call);

  std::shared_ptr<RecorderSocket> socket_;
  std::shared_ptr<ProcessMemory> memory_;
  ProgramState& program_;
  QueuedCalls queued_;
  std::deque<Scratch> scratches_;
  std::optional<ReportedCall> finished_;
  bool is_open_ = true;
};

}  // namespace fftscope
