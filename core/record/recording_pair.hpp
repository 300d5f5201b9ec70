#pragma once

#include "core/record/recording_series.hpp"

namespace fftscope {

/// Follows the input and the output of each call that two recordings both make, however they arrange them.
Comparison compare_recordings(EnginePool& pool, const RecordingPtr& a, const RecordingPtr& b,
                              const std::vector<CauseKind>& accepted = {}, const std::stop_token& stop = {},
                              const ComparisonObserver& observer = {});

}  // namespace fftscope
