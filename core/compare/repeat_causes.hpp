#pragma once

#include "core/compare/comparison.hpp"

namespace fftscope {

/// What went wrong when a plan was executed repeatedly, and in which executions. `first` is the first
/// execution's result.
std::vector<Cause> repeat_causes(const std::string& name, const std::vector<RepeatFailure>& repeat_failures,
                                 const StageValues& first, const ErrorBounds& bounds);

}  // namespace fftscope
