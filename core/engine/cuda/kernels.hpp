#pragma once

#include <cuda_runtime_api.h>
#include "core/engine/combination.hpp"
#include "core/engine/stencil_view.hpp"

/// Launchers for our own kernels, for float and double. Counts are of elements; complex elements are
/// interleaved parts. Each returns the launch's status.
namespace fftscope::cuda {

enum class GatherKind { real, real_to_complex, complex_to_real, complex };

template <class Real>
cudaError_t launch_gather(const void* from, void* to, const Gather& gather, GatherKind kind,
                          cudaStream_t stream);

/// data[i] = data[i] * factor[i % period] * scale
template <class Real>
cudaError_t launch_multiply(void* data, const void* factor, std::int64_t count, std::int64_t period,
                            Real scale, cudaStream_t stream);

/// data[i] += term[i % period]
template <class Real>
cudaError_t launch_add(void* data, const void* term, std::int64_t count, std::int64_t period,
                       cudaStream_t stream);

/// data[i] = combined(how, data[i], operand[i % period]), of real elements
template <class Real>
cudaError_t launch_combine(void* data, const void* operand, std::int64_t count, std::int64_t period,
                           Combination how, cudaStream_t stream);

/// The view's tables are on the device.
template <class Real>
cudaError_t launch_resample(const void* from, void* to, std::int64_t batch, const StencilView<Real>& view,
                            Resample direction, cudaStream_t stream);

enum class HalfKind { float16, bfloat16 };

/// Rounds `count` floats to 16 bits.
cudaError_t launch_narrow(const void* from, void* to, std::int64_t count, HalfKind kind, cudaStream_t stream);
/// The other way round. Poison stays poison, bit for bit.
cudaError_t launch_widen(const void* from, void* to, std::int64_t count, HalfKind kind, cudaStream_t stream);

}  // namespace fftscope::cuda
