#pragma once

#include <fftw3.h>

#include <memory>
#include <mutex>

#include "core/array/parallel.hpp"
#include "core/system/host_memory.hpp"

/// FFTW's functions by the type of number, and the rules for calling its planner.
namespace fftscope {

template <class Real>
struct Fftw;

// FFTW has one set of functions for each precision, told apart only by a prefix.
#define FFTSCOPE_BIND_FFTW(Real, prefix)                             \
  template <>                                                        \
  struct Fftw<Real> {                                                \
    using Pair = prefix##_complex;                                   \
    using Plan = prefix##_plan;                                      \
    static constexpr auto init_threads = prefix##_init_threads;      \
    static constexpr auto use_threads = prefix##_plan_with_nthreads; \
    static constexpr auto plan_c2c = prefix##_plan_guru64_dft;       \
    static constexpr auto plan_r2c = prefix##_plan_guru64_dft_r2c;   \
    static constexpr auto plan_c2r = prefix##_plan_guru64_dft_c2r;   \
    static constexpr auto plan_r2r = prefix##_plan_guru64_r2r;       \
    static constexpr auto execute = prefix##_execute;                \
    static constexpr auto execute_c2c = prefix##_execute_dft;        \
    static constexpr auto execute_r2c = prefix##_execute_dft_r2c;    \
    static constexpr auto execute_c2r = prefix##_execute_dft_c2r;    \
    static constexpr auto describe = prefix##_sprint_plan;           \
    static constexpr auto destroy = prefix##_destroy_plan;           \
    static constexpr auto forget_wisdom = prefix##_forget_wisdom;    \
  }
FFTSCOPE_BIND_FFTW(float, fftwf);
FFTSCOPE_BIND_FFTW(double, fftw);
FFTSCOPE_BIND_FFTW(long double, fftwl);
#undef FFTSCOPE_BIND_FFTW

/// FFTW aborts the process if it cannot allocate its tables and buffers, so this comes before planning and
/// before executing. A large prime factor is done as a convolution of over twice its length, which has
/// tables and buffers of its own.
template <class Real>
void require_fftw_memory(const Shape& lengths) {
  double values = 0;
  for (const Index length : lengths) values += 2.0 * length + 10.0 * largest_prime_factor({length});
  require_memory(values * 2 * sizeof(Real), "FFTW's plan");
}

/// Only executing a plan is thread-safe in FFTW.
inline std::mutex fftw_planner_mutex;

/// Holds the planner, which is set to use as many threads as `points` elements are worth.
template <class Real>
[[nodiscard]] std::unique_lock<std::mutex> lock_fftw_planner(Index points) {
  std::unique_lock lock(fftw_planner_mutex);
  [[maybe_unused]] static const int has_threads = Fftw<Real>::init_threads();
  Fftw<Real>::use_threads(static_cast<int>(std::clamp<Index>(points / default_grain, 1, thread_count())));
  return lock;
}

/// Destroys the plan with its last owner, who must not hold the planner then.
template <class Real>
auto owned_fftw_plan(typename Fftw<Real>::Plan plan) {
  return std::shared_ptr<std::remove_pointer_t<decltype(plan)>>(plan, [](decltype(plan) old) {
    const std::scoped_lock lock(fftw_planner_mutex);
    Fftw<Real>::destroy(old);
  });
}

}  // namespace fftscope
