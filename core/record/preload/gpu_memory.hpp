#pragma once

#include "core/record/preload/buffer.hpp"

namespace fftscope::record {

/// Reaches a plan's buffers through the CUDA driver that the program has loaded, in the order of the plan's
/// stream.
class GpuAccess {
 public:
  /// `address` is that of one of the buffers.
  GpuAccess(void* stream, const void* address);
  GpuAccess(const GpuAccess&) = delete;
  GpuAccess& operator=(const GpuAccess&) = delete;
  ~GpuAccess();

  /// While a graph is being captured nothing runs, and nothing may be copied.
  [[nodiscard]] bool is_capturing() const;
  /// The bytes from `address` to the end of its allocation. Zero if the driver does not know it.
  [[nodiscard]] static std::int64_t room_at(const void* address);
  bool copy(void* to, const void* from, std::int64_t bytes) const;
  bool read(const Strided& layout, void* address, Bytes& dense) const;
  void write(const Strided& layout, void* address, const Bytes& dense) const;
  /// Fills in the GPU's name and compute capability.
  static void describe(CallStart& start);
  /// Waits for all work on the GPU that has this number in the CUDA runtime.
  static bool wait_for(int device);

 private:
  void* stream_;
  int capture_mode_;
  bool has_pushed_context_ = false;
};

}  // namespace fftscope::record
