#pragma once

#include <list>

#include "core/record/receive/native_call.hpp"
#include "core/system/shared_memory.hpp"

/// The calls whose arrays a GPU is yet to copy into shared memory.
namespace fftscope {

/// The memory that is shared with one process of the program. Thread-safe.
class ProcessMemory {
 public:
  /// The number of a descriptor for it, or -1.
  std::int32_t add(std::int64_t bytes);
  /// Null unless it has so many bytes there.
  std::byte* at(const record::SharedPlace& place, std::int64_t bytes);

 private:
  std::mutex mutex_;
  std::map<std::int32_t, SharedMemory> blocks_;
};

/// The queued calls of one thread.
class QueuedCalls {
 public:
  explicit QueuedCalls(std::shared_ptr<ProcessMemory> memory) : memory_(std::move(memory)) {}

  [[nodiscard]] bool empty() const { return calls_.empty(); }
  /// False if the copies do not fit the call or the memory.
  bool add(NativeCall call, const record::QueuedCopies& copies);
  /// A call that the GPU has finished, if there is one. Once the program has ended, any other too.
  std::optional<NativeCall> collect(bool has_program_ended);

 private:
  struct Entry {
    NativeCall call;
    record::QueuedCopies copies;
  };

  [[nodiscard]] record::Marks* marks_at(const record::SharedPlace& place) const;
  [[nodiscard]] bool has_ended(const record::SharedPlace& marks) const;
  [[nodiscard]] record::Buffer buffer_at(const record::SharedPlace& place,
                                         const record::Strided& layout) const;
  void read_arrays(Entry& entry) const;

  std::shared_ptr<ProcessMemory> memory_;
  std::list<Entry> calls_;
};

}  // namespace fftscope
