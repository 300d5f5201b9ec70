#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

namespace fftscope {

/// Bytes on the heap, in pinned or mapped memory, or on a device. The deleter knows which.
using Storage = std::shared_ptr<std::byte>;

/// Keeps released blocks for the next request of the same size, which saves page faults on the host and
/// synchronous allocations on a GPU. A miss first frees as much as it asks for, so the pool never raises
/// the peak, unless it is for a size that was just freed, which shows a cycle that needs both. Blocks may
/// outlive their owner's pointer to the pool, and may be released on any thread.
class BlockPool : public std::enable_shared_from_this<BlockPool> {
 public:
  struct Source {
    std::function<void*(std::size_t)> allocate;  ///< Throws OutOfMemory.
    std::function<void(void*, std::size_t)> release;
  };

  BlockPool(Source source, std::size_t idle_limit) : source_(std::move(source)), idle_limit_(idle_limit) {}
  BlockPool(const BlockPool&) = delete;
  BlockPool& operator=(const BlockPool&) = delete;
  ~BlockPool() { trim(); }

  Storage take(std::size_t bytes);
  /// Frees every idle block.
  void trim();
  /// The bytes that were taken and not yet released.
  [[nodiscard]] std::size_t bytes_in_use() const { return used_bytes_; }

 private:
  struct Block {
    void* address;
    std::size_t bytes;
  };

  Block find_or_allocate(std::size_t bytes);
  void give_back(Block block);
  void shrink_to(std::size_t bytes);

  Source source_;
  std::size_t idle_limit_;
  std::mutex mutex_;
  std::deque<Block> idle_;  // oldest first
  std::size_t idle_bytes_ = 0;
  std::atomic<std::size_t> used_bytes_ = 0;
  std::deque<std::size_t> freed_sizes_;  // the last few
};

}  // namespace fftscope
