#include "core/array/parallel.hpp"

#include <unistd.h>

#include <algorithm>
#include <exception>
#include <mutex>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace fftscope {

int thread_count() {
#ifdef _OPENMP
  // In a forked child, OpenMP and FFTW would wait for ever for the threads that they started in the parent.
  static const pid_t owner_of_threads = getpid();
  return getpid() == owner_of_threads ? omp_get_max_threads() : 1;
#else
  return 1;
#endif
}

void keep_to_one_core() {
#ifdef _OPENMP
  omp_set_num_threads(1);
#endif
}

void parallel_for(Index count, Index grain, const std::function<void(Index, Index)>& body) {
  const Index pieces = divide_up(count, grain);
  if (pieces <= 1) {
    if (count > 0) body(0, count);
    return;
  }
  std::exception_ptr failure;
  std::mutex failure_mutex;
#pragma omp parallel for schedule(guided) if (thread_count() > 1)
  for (Index piece = 0; piece < pieces; ++piece) {
    try {
      body(piece * grain, std::min(count, (piece + 1) * grain));
    } catch (...) {
      const std::scoped_lock lock(failure_mutex);
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace fftscope
