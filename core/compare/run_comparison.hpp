#pragma once

#include "core/compare/comparison.hpp"
#include "core/run/engine_pool.hpp"

namespace fftscope {

/// Callbacks on a comparison's progress. They run on the thread that called run_comparison.
struct ComparisonObserver {
  std::function<void(const std::string&)> status = [](const std::string&) {};
  /// Before the search for a cause, and with ArrayRequest::keeps_stages, each time another engine has
  /// finished.
  std::function<void(const Comparison&)> partial = [](const Comparison&) {};
  /// Before any engine starts. It may throw to refuse the work. It is not called for the problems that
  /// inference tries.
  std::function<void(const Problem&)> starting = [](const Problem&) {};
  /// Just before a side's stage that has been judged is freed. It is not called during inference either.
  std::function<void(std::size_t side, Stage, const StageValues&)> dropping = [](std::size_t, Stage,
                                                                                 const StageValues&) {};
  /// The same for each part of a chain of steps except the last.
  std::function<void(std::size_t side, std::size_t part, const StageMap&)> dropping_part =
      [](std::size_t, std::size_t, const StageMap&) {};
};

/// Runs the live sides at the same time, and judges every stage. An engine that fails leaves its error in
/// its run, and the others are still judged. Throws InputError, OutOfMemory or Cancelled.
Comparison run_comparison(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop = {},
                          const ComparisonObserver& observer = {});

/// Adds the causes of a mismatch to a judged comparison, and settles a verdict that waited for them.
void diagnose_comparison(Comparison& comparison, const std::stop_token& stop = {});

}  // namespace fftscope
