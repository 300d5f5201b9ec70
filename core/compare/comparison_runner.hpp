#pragma once

#include "core/compare/run_comparison.hpp"

namespace fftscope {

/// As run_comparison, but nothing is inferred: whatever the experiment leaves open takes its default.
Comparison run_as_stated(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
                         const ComparisonObserver& observer = {});

}  // namespace fftscope
