#pragma once

#include "core/analysis/run_study.hpp"

namespace fftscope {

/// As run_study, but nothing is inferred: whatever the experiment leaves open takes its default.
Study run_as_stated(Lab& lab, const Request& request, const std::stop_token& stop,
                    const StudyObserver& observer = {});

}  // namespace fftscope
