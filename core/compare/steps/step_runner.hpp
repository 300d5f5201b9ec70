#pragma once

#include "core/compare/run_comparison.hpp"

namespace fftscope {

/// run_comparison for an experiment with steps. A part's arrays are gone once the next is judged, so the
/// answer is diagnosed already.
Comparison run_comparison_of_steps(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
                                   const ComparisonObserver& observer);

}  // namespace fftscope
