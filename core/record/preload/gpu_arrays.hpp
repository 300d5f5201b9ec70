#pragma once

#include <vector>

#include "core/record/preload/execution.hpp"
#include "core/record/preload/gpu_access.hpp"

namespace fftscope::record {

/// Buffers on a GPU, for an execution that has to be waited for anyway.
class GpuArrays : public HostArrays {
 public:
  GpuArrays(const GpuAccess& gpu, const std::array<Buffer, 2>& buffers) : gpu_(gpu), buffers_(buffers) {}

  std::optional<Buffer> fetch(Side side) override {
    const Buffer& buffer = buffers_.at(side);
    if (buffer.start == nullptr || buffer.layout->runs_backwards()) return std::nullopt;
    copy_.resize(buffer.layout->span());
    return gpu_.copy_now(copy_.data(), buffer.start, std::ssize(copy_))
               ? std::optional(Buffer{buffer.layout, copy_.data()})
               : std::nullopt;
  }

  void store_output() override {
    if (!gpu_.copy_now(buffers_[output_side].start, copy_.data(), std::ssize(copy_)))
      count_unjudged(Unjudged::unreadable);
  }

 private:
  const GpuAccess& gpu_;
  std::array<Buffer, 2> buffers_;
  std::vector<std::byte> copy_;
};

}  // namespace fftscope::record
