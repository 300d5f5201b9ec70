#pragma once

#include "core/engine/cuda_core.hpp"
#include "core/engine/cufft_builds.hpp"
#include "core/engine/opencl_core.hpp"

namespace fftscope {

/// What this machine can compute on.
struct Devices {
  /// Takes a moment, because it loads every cuFFT that it finds.
  static Devices find();

  [[nodiscard]] std::string text() const;

  std::string cpu;
  std::vector<GpuInfo> gpus;
  /// Why there is no GPU, if there is none.
  std::string no_gpu;
  std::vector<CufftBuild> builds;
  std::vector<OpenClDevice> opencl;
};

}  // namespace fftscope
