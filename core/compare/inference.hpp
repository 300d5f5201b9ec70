#pragma once

#include "core/compare/run_comparison.hpp"

namespace fftscope {

/// Whether the request has an input, and results from files that do not say how they were made from it.
bool needs_inference(const ArrayRequest& request);

/// Judges such a request under the plainest interpretation that some side proves. If there is none, the
/// input is set aside, unless the user has said enough to show that the results are wrong.
Comparison run_with_inference(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
                              const ComparisonObserver& observer);

}  // namespace fftscope
