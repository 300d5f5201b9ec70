#pragma once

#include "core/engine/engine.hpp"

namespace fftscope {

struct GpuInfo {
  int ordinal = 0;
  std::string name;
  /// Ten times the major number plus the minor one: 90 for Hopper.
  int compute_capability = 0;
  std::size_t memory_bytes = 0;
  std::string driver;
  std::string runtime;
  /// The newest CUDA that the driver supports: 12040 for 12.4.
  int driver_cuda = 0;
};

/// What the CUDA core's shared library offers.
class CudaCore {
 public:
  CudaCore() = default;
  CudaCore(const CudaCore&) = delete;
  CudaCore& operator=(const CudaCore&) = delete;
  virtual ~CudaCore() = default;

  /// Never empty: throws EngineError with the reason why there is no GPU.
  [[nodiscard]] virtual std::vector<GpuInfo> gpus() const = 0;
  /// Several ordinals make one multi-GPU engine. An empty `cufft_path` means the default cuFFT.
  [[nodiscard]] virtual std::unique_ptr<Engine> make_engine(const std::vector<int>& ordinals,
                                                            const std::string& cufft_path) const = 0;
};

/// Loads the CUDA core. Throws EngineError if this build has none.
const CudaCore& cuda_core();

}  // namespace fftscope
