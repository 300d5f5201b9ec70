#pragma once

#include "core/record/recording_series.hpp"

namespace fftscope {

/// The input and the output of each call that two recordings both judged, as far as they make the same calls.
Series series_of_pair(const RecordingPtr& a, const RecordingPtr& b, const std::vector<CauseKind>& accepted);

struct RecordingComparison {
  SeriesStudy series;
  /// The call at which the two first differ, if they do.
  std::optional<Index> call;
  /// Its inputs agree and its outputs do not. Otherwise the programs' own code made the inputs differ.
  bool is_in_transform = false;
};

RecordingComparison study_pair(Lab& lab, const RecordingPtr& a, const RecordingPtr& b,
                               const std::vector<CauseKind>& accepted = {}, const std::stop_token& stop = {},
                               const StudyObserver& observer = {});

}  // namespace fftscope
