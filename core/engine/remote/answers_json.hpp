#pragma once

#include "core/engine/remote/wire.hpp"
#include "core/run/bench.hpp"
#include "core/run/devices.hpp"

/// A server's answers as the bodies of messages.
namespace fftscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BenchResult, label, timings, total, provenance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GpuInfo, ordinal, name, compute_capability, memory_bytes, driver, runtime)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CufftVersion, major, minor, patch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CufftBuild, path, version)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpenClDevice, ordinal, name, platform, driver, is_cpu, has_float64,
                                   memory_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Devices, cpu, gpus, no_gpu, builds, opencl)

}  // namespace fftscope
