#pragma once

#include <cuda_runtime_api.h>

#include "core/engine/cuda_core.hpp"
#include "core/engine/device/compute_device.hpp"

namespace fftscope::cuda {

/// Throws EngineError with the reason if there is none.
std::vector<GpuInfo> list_gpus();

/// One GPU, with a stream and the memory that is reused on it.
class Device final : public ComputeDevice {
 public:
  explicit Device(int ordinal);

  [[nodiscard]] const GpuInfo& info() const { return info_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  /// Makes this the calling thread's device. Throws if its context has been lost.
  void select() const;
  /// Throws the error that `status` stands for, saying what was being done.
  void check(cudaError_t status, std::string_view doing) const;
  [[noreturn]] void throw_out_of_memory(std::size_t bytes, std::string_view purpose) const;

  Storage allocate(std::size_t bytes) override;
  void write(std::span<const std::byte> from, std::byte* to) const override;
  void copy(const std::byte* from, std::byte* to, std::size_t bytes) const override;
  void poison(std::byte* block, std::size_t bytes) const override;
  void synchronize() const override;

 private:
  void launch(device::Kernel kernel, Precision precision, Index threads,
              std::span<const Argument> arguments) const override;

  struct DestroyStream {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };

  GpuInfo info_;
  std::unique_ptr<CUstream_st, DestroyStream> stream_;
  std::shared_ptr<BlockPool> memory_;
};

}  // namespace fftscope::cuda
