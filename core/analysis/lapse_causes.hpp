#pragma once

#include "core/analysis/study.hpp"

namespace fftscope {

/// What went wrong when a plan was executed repeatedly, and in which executions. `first` is the first
/// execution's result.
std::vector<Cause> lapse_causes(const std::string& name, const std::vector<Lapse>& lapses,
                                const StageValues& first, const Limits& limits);

}  // namespace fftscope
