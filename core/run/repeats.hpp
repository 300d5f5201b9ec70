#pragma once

#include <stop_token>

#include "core/run/stopwatch.hpp"

namespace fftscope {

struct Executed {
  /// The first execution's.
  BufferPtr result;
  int executions = 1;
  std::vector<RepeatFailure> repeat_failures;
};

/// Executes a plan `executions` times on the same input. With more than one, the work area and the output are
/// poisoned and the input restored before each, and every repeat failure is noted; `present` turns a failed
/// execution's result into its stage. Only the last execution, which is warm, is charged to the stopwatch.
Executed execute_repeatedly(Engine& engine, const PlanKey& key, BufferPtr input, int executions,
                            const std::function<Array(const Buffer&)>& present, Stopwatch& stopwatch,
                            const std::stop_token& stop);

}  // namespace fftscope
