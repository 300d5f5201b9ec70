#pragma once

#include <chrono>

#include "core/record/receive/native_call.hpp"

namespace fftscope {

/// Puts the calls of FFTW-MPI together from the slabs of their ranks. Thread-safe.
class DistributedCalls {
 public:
  /// The whole call, if this was its last slab.
  std::optional<NativeCall> add(NativeCall slab);
  /// Lets go of calls that wait in vain, as they do for ranks on another machine. Says whether there were
  /// any.
  bool drop_stale(bool has_program_ended);

 private:
  struct Incomplete {
    std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
    std::vector<NativeCall> slabs;
  };

  std::mutex mutex_;
  std::map<std::uint64_t, Incomplete> calls_;
  bool has_absent_ranks_ = false;
};

}  // namespace fftscope
