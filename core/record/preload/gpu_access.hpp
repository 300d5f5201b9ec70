#pragma once

#include "core/record/protocol.hpp"

/// The CUDA driver that the program has loaded.
namespace fftscope::record {

/// The bytes from `address` to the end of its allocation; zero if the driver does not know it. Mappings and
/// registered host memory that lie end to end count as one, as far as `wanted`.
std::int64_t room_at(const void* address, std::int64_t wanted);
bool is_on_gpu(const void* address);
/// Waits for all work on the GPU that has this number in the CUDA runtime.
bool wait_for_gpu(int device);

/// Queues work on a plan's stream.
class GpuAccess {
 public:
  /// `address` is that of one of the plan's buffers.
  GpuAccess(void* stream, const void* address);
  GpuAccess(const GpuAccess&) = delete;
  GpuAccess& operator=(const GpuAccess&) = delete;
  ~GpuAccess();

  /// Fills in the GPU's name and compute capability.
  static void describe(CallStart& start);
  /// The GPU's address for host memory, which is page-locked first unless it still is. Null if that fails.
  static std::byte* mapped_for_gpu(std::byte* start, std::int64_t bytes);

  /// While a graph is being captured nothing runs, and nothing may be copied.
  [[nodiscard]] bool is_capturing() const;
  [[nodiscard]] bool queue_copy(std::byte* to, const std::byte* from, std::int64_t bytes) const;
  [[nodiscard]] bool queue_fill(std::byte* words, std::uint32_t value, std::size_t count) const;
  [[nodiscard]] bool wait() const;
  /// Returns once the copy has been made.
  [[nodiscard]] bool copy_now(std::byte* to, const std::byte* from, std::int64_t bytes) const;

 private:
  void* stream_;
  int capture_mode_;
  bool has_pushed_context_ = false;
};

}  // namespace fftscope::record
