#pragma once

#include "core/analysis/run_study.hpp"

namespace fftscope {

/// Whether the request has an input, and results from files that do not say how they were made from it.
bool needs_inference(const Request& request);

/// Judges such a request under the plainest interpretation that some side proves. If there is none, the
/// input is set aside, unless the user has said enough to show that the results are wrong.
Study run_with_inference(Lab& lab, const Request& request, const std::stop_token& stop,
                         const StudyObserver& observer);

}  // namespace fftscope
