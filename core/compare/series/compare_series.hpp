#pragma once

#include "core/compare/run_comparison.hpp"

namespace fftscope {

/// Measures every step, follows how the difference grows, and diagnoses where it first goes wrong. Only a few
/// steps are in memory at a time. The measures in `earlier` are kept for the steps that have not changed.
/// Throws InputError if no step can be read, and Cancelled.
Comparison compare_series(EnginePool& pool, Timeline timeline, const std::stop_token& stop = {},
                          const ComparisonObserver& observer = {}, const Timeline& earlier = {});

}  // namespace fftscope
