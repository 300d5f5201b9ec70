#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>

#include "core/engine/cuda/kernels.hpp"

namespace fftscope::cuda {
namespace {

constexpr int block_size = 256;
constexpr std::int64_t most_blocks = 1 << 20;
/// A warp copies up to this much of one row, so that the row arithmetic is shared by many elements.
constexpr int segment_length = 1024;
constexpr int warp_size = 32;

template <class Real>
struct alignas(2 * sizeof(Real)) Pair {
  Real re, im;
};

template <class Real>
__device__ void store(Real& to, Real from, Real scale) {
  to = from * scale;
}
template <class Real>
__device__ void store(Pair<Real>& to, Real from, Real scale) {
  to = {from * scale, 0};
}
template <class Real>
__device__ void store(Real& to, Pair<Real> from, Real scale) {
  to = from.re * scale;
}
template <class Real>
__device__ void store(Pair<Real>& to, Pair<Real> from, Real scale) {
  to = {from.re * scale, from.im * scale};
}

__device__ std::int64_t first_item() { return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ std::int64_t item_stride() { return std::int64_t{gridDim.x} * blockDim.x; }

unsigned blocks_for(std::int64_t threads) {
  return static_cast<unsigned>(
      std::clamp<std::int64_t>((threads + block_size - 1) / block_size, 1, most_blocks));
}

template <class From, class To, class Real>
__global__ void gather_kernel(const From* __restrict__ from, To* __restrict__ to, Gather gather,
                              std::int64_t segments, Real scale) {
  const std::int64_t pieces = gather.target_rows() * segments;
  for (std::int64_t piece = first_item() / warp_size; piece < pieces; piece += item_stride() / warp_size) {
    const std::int64_t row = piece / segments;
    const std::int64_t source_row = gather.source_row(row);
    const std::int64_t begin = piece % segments * segment_length;
    const std::int64_t end = min(begin + segment_length, gather.to_pitch);
#pragma unroll 8
    for (std::int64_t x = begin + threadIdx.x % warp_size; x < end; x += warp_size) {
      const std::int64_t column = gather.x.source(x);
      const bool inside = source_row >= 0 && x < gather.x.to && column < gather.x.from;
      store(to[row * gather.to_pitch + x], inside ? from[source_row * gather.from_pitch + column] : From{},
            scale);
    }
  }
}

template <class Real>
__global__ void multiply_kernel(Pair<Real>* __restrict__ data, const Pair<Real>* __restrict__ factor,
                                std::int64_t count, std::int64_t period, Real scale) {
#pragma unroll 4
  for (std::int64_t i = first_item(); i < count; i += item_stride()) {
    const Pair<Real> a = data[i];
    const Pair<Real> b = factor[i < period ? i : i % period];
    data[i] = {(a.re * b.re - a.im * b.im) * scale, (a.re * b.im + a.im * b.re) * scale};
  }
}

template <class Real>
__global__ void add_kernel(Pair<Real>* data, const Pair<Real>* term, std::int64_t count,
                           std::int64_t period) {
  for (std::int64_t i = first_item(); i < count; i += item_stride()) {
    data[i] = {data[i].re + term[i % period].re, data[i].im + term[i % period].im};
  }
}

template <class Real>
__global__ void combine_kernel(Real* __restrict__ data, const Real* __restrict__ operand, std::int64_t count,
                               std::int64_t period, Combination how) {
#pragma unroll 4
  for (std::int64_t i = first_item(); i < count; i += item_stride())
    data[i] = combined(how, data[i], operand[i < period ? i : i % period]);
}

template <class Real>
__global__ void resample_kernel(const Pair<Real>* __restrict__ from, Pair<Real>* __restrict__ to,
                                std::int64_t batch, StencilView<Real> view, bool is_to_grid) {
  const std::int64_t sources = is_to_grid ? view.samples : view.cells();
  const std::int64_t targets = is_to_grid ? view.cells() : view.samples;
  for (std::int64_t i = first_item(); i < batch * targets; i += item_stride()) {
    const std::int64_t member = i / targets;
    const std::int64_t frame = member / (batch / view.frames);
    Pair<Real> sum{};
    Pair<Real> excess{};
    const auto add = [&](std::int64_t place, Real weight) {
      const Pair<Real> value = from[member * sources + place];
      add_compensated(sum.re, excess.re, value.re * weight);
      add_compensated(sum.im, excess.im, value.im * weight);
    };
    if (is_to_grid) {
      view.for_samples_at(frame, static_cast<std::int32_t>(i % targets), add);
      to[i] = sum;
    } else {
      const std::int64_t stencil = frame * view.samples + i % targets;
      view.for_cells_of(stencil, add);
      to[member * targets + view.corners[stencil].sample] = sum;
    }
  }
}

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

template <class From, class To, class Real>
void start_gather(const void* from, void* to, const Gather& gather, cudaStream_t stream) {
  const std::int64_t segments = (gather.to_pitch + segment_length - 1) / segment_length;
  gather_kernel<<<blocks_for(gather.target_rows() * segments * warp_size), block_size, 0, stream>>>(
      static_cast<const From*>(from), static_cast<To*>(to), gather, segments,
      static_cast<Real>(gather.multiplier / gather.divisor));
}

}  // namespace

template <class Real>
cudaError_t launch_gather(const void* from, void* to, const Gather& gather, GatherKind kind,
                          cudaStream_t stream) {
  switch (kind) {
    case GatherKind::real: start_gather<Real, Real, Real>(from, to, gather, stream); break;
    case GatherKind::real_to_complex: start_gather<Real, Pair<Real>, Real>(from, to, gather, stream); break;
    case GatherKind::complex_to_real: start_gather<Pair<Real>, Real, Real>(from, to, gather, stream); break;
    case GatherKind::complex: start_gather<Pair<Real>, Pair<Real>, Real>(from, to, gather, stream); break;
  }
  return cudaGetLastError();
}

template <class Real>
cudaError_t launch_multiply(void* data, const void* factor, std::int64_t count, std::int64_t period,
                            Real scale, cudaStream_t stream) {
  multiply_kernel<<<blocks_for(count / 2), block_size, 0, stream>>>(
      static_cast<Pair<Real>*>(data), static_cast<const Pair<Real>*>(factor), count, period, scale);
  return cudaGetLastError();
}

template <class Real>
cudaError_t launch_add(void* data, const void* term, std::int64_t count, std::int64_t period,
                       cudaStream_t stream) {
  add_kernel<<<blocks_for(count), block_size, 0, stream>>>(
      static_cast<Pair<Real>*>(data), static_cast<const Pair<Real>*>(term), count, period);
  return cudaGetLastError();
}

template <class Real>
cudaError_t launch_combine(void* data, const void* operand, std::int64_t count, std::int64_t period,
                           Combination how, cudaStream_t stream) {
  combine_kernel<<<blocks_for(count / 4), block_size, 0, stream>>>(
      static_cast<Real*>(data), static_cast<const Real*>(operand), count, period, how);
  return cudaGetLastError();
}

template <class Real>
cudaError_t launch_resample(const void* from, void* to, std::int64_t batch, const StencilView<Real>& view,
                            Resample direction, cudaStream_t stream) {
  const bool is_to_grid = direction == Resample::to_grid;
  resample_kernel<<<blocks_for(batch * (is_to_grid ? view.cells() : view.samples)), block_size, 0, stream>>>(
      static_cast<const Pair<Real>*>(from), static_cast<Pair<Real>*>(to), batch, view, is_to_grid);
  return cudaGetLastError();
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

template cudaError_t launch_gather<float>(const void*, void*, const Gather&, GatherKind, cudaStream_t);
template cudaError_t launch_gather<double>(const void*, void*, const Gather&, GatherKind, cudaStream_t);
template cudaError_t launch_multiply(void*, const void*, std::int64_t, std::int64_t, float, cudaStream_t);
template cudaError_t launch_multiply(void*, const void*, std::int64_t, std::int64_t, double, cudaStream_t);
template cudaError_t launch_add<float>(void*, const void*, std::int64_t, std::int64_t, cudaStream_t);
template cudaError_t launch_add<double>(void*, const void*, std::int64_t, std::int64_t, cudaStream_t);
template cudaError_t launch_combine<float>(void*, const void*, std::int64_t, std::int64_t, Combination,
                                           cudaStream_t);
template cudaError_t launch_combine<double>(void*, const void*, std::int64_t, std::int64_t, Combination,
                                            cudaStream_t);
template cudaError_t launch_resample(const void*, void*, std::int64_t, const StencilView<float>&, Resample,
                                     cudaStream_t);
template cudaError_t launch_resample(const void*, void*, std::int64_t, const StencilView<double>&, Resample,
                                     cudaStream_t);

}  // namespace fftscope::cuda
