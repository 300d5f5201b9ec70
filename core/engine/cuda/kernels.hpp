#pragma once

#include <cuda_runtime_api.h>

#include "core/engine/device/device_kernel.hpp"

/// Launchers for our own kernels. Each returns the launch's status.
namespace fftscope::cuda {

/// One of those that device engines share. `arguments` point to its arguments.
cudaError_t launch_shared(device::Kernel kernel, bool is_double, std::int64_t threads, void** arguments,
                          cudaStream_t stream);

enum class HalfKind { float16, bfloat16 };

/// Rounds `count` floats to 16 bits.
cudaError_t launch_narrow(const void* from, void* to, std::int64_t count, HalfKind kind, cudaStream_t stream);
/// The other way round. Poison stays poison, bit for bit.
cudaError_t launch_widen(const void* from, void* to, std::int64_t count, HalfKind kind, cudaStream_t stream);

}  // namespace fftscope::cuda
