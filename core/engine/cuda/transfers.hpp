#pragma once

#include "core/engine/cuda/device.hpp"

namespace fftscope::cuda {

/// Moves arrays between the host and one device at the speed of the bus. Pinned arrays go directly.
/// Others go through two pinned chunks in turn, so that the host's copy overlaps the transfer.
class Transfers {
 public:
  explicit Transfers(const Device& device);

  /// Returns when `array` is no longer needed.
  void upload(const Array& array, std::byte* to);
  /// The result is pinned unless it is large.
  Array download(const std::byte* from, const Shape& shape, ElementType type);
  Array pinned_copy(const Array& array);

 private:
  struct DestroyEvent {
    void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  };
  struct Chunk {
    Storage bytes;
    std::unique_ptr<CUevent_st, DestroyEvent> done;
  };

  Chunk& chunk(std::size_t number);
  [[nodiscard]] bool needs_chunks(std::size_t bytes) const;
  Storage host_storage(std::size_t bytes);

  const Device& device_;
  std::shared_ptr<BlockPool> pinned_;
  std::array<Chunk, 2> chunks_;
  /// Only a benchmark asks for a pinned copy of its input. Its large blocks then stay in the pool, ready for
  /// reuse.
  bool has_benchmarked_ = false;
};

}  // namespace fftscope::cuda
