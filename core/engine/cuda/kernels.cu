#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>

#include "core/engine/cuda/kernels.hpp"

namespace fftscope::cuda {
namespace {

constexpr int block_size = 256;
constexpr std::int64_t most_blocks = 1 << 20;

__device__ std::int64_t first_item() { return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ std::int64_t item_stride() { return std::int64_t{gridDim.x} * blockDim.x; }

unsigned blocks_for(std::int64_t threads) {
  return static_cast<unsigned>(
      std::clamp<std::int64_t>((threads + block_size - 1) / block_size, 1, most_blocks));
}

using namespace device;

#define KERNEL __global__
#define FUNCTION __device__ __forceinline__
#define GLOBAL
#define RESTRICT __restrict__
#define FIRST_ITEM first_item()
#define STRIDE item_stride()
#define SHARED_KERNELS                                                                                       \
  {                                                                                                          \
    (void*)gather_real, (void*)gather_real_to_complex, (void*)gather_complex_to_real, (void*)gather_complex, \
        (void*)multiply, (void*)combine, (void*)resample_to_samples, (void*)resample_to_grid                 \
  }

namespace in_float {
using Real = float;
using Pair = float2;
#include "core/engine/device/kernels.h"
const void* const kernels[] = SHARED_KERNELS;
}  // namespace in_float

namespace in_double {
using Real = double;
using Pair = double2;
#include "core/engine/device/kernels.h"
const void* const kernels[] = SHARED_KERNELS;
}  // namespace in_double

__global__ void narrow_kernel(const float* from, std::uint16_t* to, std::int64_t count, HalfKind kind) {
  for (std::int64_t i = first_item(); i < count; i += item_stride()) {
    to[i] = kind == HalfKind::float16 ? __half_as_ushort(__float2half_rn(from[i]))
                                      : __bfloat16_as_ushort(__float2bfloat16_rn(from[i]));
  }
}

__global__ void widen_kernel(const std::uint16_t* from, float* to, std::int64_t count, HalfKind kind) {
  constexpr std::uint16_t poison = 0xFFFF;
  for (std::int64_t i = first_item(); i < count; i += item_stride()) {
    const float value = kind == HalfKind::float16 ? __half2float(__ushort_as_half(from[i]))
                                                  : __bfloat162float(__ushort_as_bfloat16(from[i]));
    to[i] = from[i] == poison ? __uint_as_float(0xFFFFFFFF) : value;
  }
}

}  // namespace

cudaError_t launch_shared(device::Kernel kernel, bool is_double, std::int64_t threads, void** arguments,
                          cudaStream_t stream) {
  return cudaLaunchKernel((is_double ? in_double::kernels : in_float::kernels)[static_cast<int>(kernel)],
                          blocks_for(threads), block_size, arguments, 0, stream);
}

cudaError_t launch_narrow(const void* from, void* to, std::int64_t count, HalfKind kind,
                          cudaStream_t stream) {
  narrow_kernel<<<blocks_for(count), block_size, 0, stream>>>(static_cast<const float*>(from),
                                                              static_cast<std::uint16_t*>(to), count, kind);
  return cudaGetLastError();
}

cudaError_t launch_widen(const void* from, void* to, std::int64_t count, HalfKind kind, cudaStream_t stream) {
  widen_kernel<<<blocks_for(count), block_size, 0, stream>>>(static_cast<const std::uint16_t*>(from),
                                                             static_cast<float*>(to), count, kind);
  return cudaGetLastError();
}

}  // namespace fftscope::cuda
