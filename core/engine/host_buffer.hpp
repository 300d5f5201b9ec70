#pragma once

#include <algorithm>

#include "core/engine/engine.hpp"

/// The buffers of engines that compute in host memory, and the loops over their rows.
namespace fftscope {

struct HostBuffer final : Buffer {
  HostBuffer(Layout initial, Storage bytes) : Buffer(std::move(initial)), storage(std::move(bytes)) {}
  Storage storage;
};

inline const Storage& storage_of(const Buffer& buffer) {
  return static_cast<const HostBuffer&>(buffer).storage;
}

template <class T>
T* elements_of(const Buffer& buffer) {
  return reinterpret_cast<T*>(storage_of(buffer).get());
}

/// One row of a gather. `in` is null for a row of zeros.
template <class From, class To>
void gather_row(const From* in, To* out, const Gather& gather) {
  const auto scale = Scale{gather.multiplier, gather.divisor}.as<RealOf<From>>();
  const auto copy = [scale](const From* from, Index count, To* to) {
#pragma omp simd
    for (Index i = 0; i < count; ++i) to[i] = element_cast<To>(from[i] * scale);
  };
  const GatherAxis x = gather.x;
  if (in == nullptr || x.from < gather.to_pitch) std::fill_n(out, gather.to_pitch, To{});
  if (in == nullptr) return;
  const Index before_wrap = std::min(x.to, x.period() - x.offset);
  if (x.offset < x.from) copy(in + x.offset, std::min(before_wrap, x.from - x.offset), out);
  copy(in, std::min(x.to - before_wrap, x.from), out + before_wrap);
}

/// The row of `from` that fills a row of the target; null for a row of zeros.
template <class From>
const From* source_of_row(const From* from, const Gather& gather, Index target_row) {
  const Index row = gather.source_row(target_row);
  return row < 0 ? nullptr : from + row * gather.from_pitch;
}

/// Written out because std::complex's product checks each result for NaN, which stops vectorisation.
template <class Real>
FFTSCOPE_VECTORISED void multiply_run(const Real* data, const Real* factor, Real scale, Index count,
                                      Real* out) {
#pragma omp simd
  for (Index i = 0; i < count; ++i) {
    const Real re = data[2 * i] * factor[2 * i] - data[2 * i + 1] * factor[2 * i + 1];
    const Real im = data[2 * i] * factor[2 * i + 1] + data[2 * i + 1] * factor[2 * i];
    out[2 * i] = re * scale;
    out[2 * i + 1] = im * scale;
  }
}

}  // namespace fftscope
