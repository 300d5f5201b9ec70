#pragma once

#include <functional>

#include "core/array/shape.hpp"

// Compiles a hot loop for several instruction sets and picks one when the program starts.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__) && \
    !defined(__SANITIZE_THREAD__)
#define FFTSCOPE_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FFTSCOPE_VECTORISED
#endif

namespace fftscope {

int thread_count();
/// From now on, the work of the calling thread is not shared out.
void keep_to_one_core();

/// A piece of element-wise work that is worth handing to another thread.
inline constexpr Index default_grain = Index{1} << 16;

/// Calls `body(begin, end)` on pieces of [0, count), each `grain` long but the last. The pieces do not
/// depend on the number of threads, so sums over them repeat exactly. Rethrows the first exception.
void parallel_for(Index count, Index grain, const std::function<void(Index, Index)>& body);

/// The grain for work that comes in items of `item_size` elements, such as rows.
constexpr Index grain_for(Index item_size) { return default_grain / (item_size + 1) + 1; }

constexpr Index divide_up(Index count, Index divisor) { return (count + divisor - 1) / divisor; }

}  // namespace fftscope
