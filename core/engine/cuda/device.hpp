#pragma once

#include <cuda_runtime_api.h>

#include "core/engine/cuda_core.hpp"

namespace fftscope::cuda {

/// Throws EngineError with the reason if there is none.
std::vector<GpuInfo> list_gpus();

/// One GPU, with a stream and the memory that is reused on it.
class Device {
 public:
  explicit Device(int ordinal);

  [[nodiscard]] const GpuInfo& info() const { return info_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  /// Makes this the calling thread's device. Throws if its context has been lost.
  void select() const;
  /// Throws the error that `status` stands for, saying what was being done.
  void check(cudaError_t status, std::string_view doing) const;
  [[noreturn]] void throw_out_of_memory(std::size_t bytes, std::string_view purpose) const;

  /// Blocks are reused in stream order, so they may be released while work on them is queued.
  Storage allocate(std::size_t bytes);
  void synchronize() const;

  /// data *= factor * scale, and data += term, on `count` complex elements; the operand repeats after
  /// `period`.
  void multiply(Precision precision, void* data, const void* factor, Index count, Index period,
                Scale scale) const;
  void add(Precision precision, void* data, const void* term, Index count, Index period) const;

 private:
  struct DestroyStream {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };

  GpuInfo info_;
  std::unique_ptr<CUstream_st, DestroyStream> stream_;
  std::shared_ptr<BlockPool> memory_;
};

}  // namespace fftscope::cuda
