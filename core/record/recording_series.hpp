#pragma once

#include "core/record/recording.hpp"
#include "core/series/series_study.hpp"

namespace fftscope {

using RecordingPtr = std::shared_ptr<const Recording>;

/// Each judged call as a step. Loading one whose arrays were not kept throws InputError.
Series series_of_calls(const RecordingPtr& recording);
/// The verdicts that were given while it was recorded, with the deciding call diagnosed. The timeline has
/// steps only if they are wanted, since there may be millions.
SeriesStudy study_recording(Lab& lab, const Recording& recording, bool wants_steps = true);

/// The input and the output of each call of two recordings, as far as they make the same calls.
Series series_of_pair(const RecordingPtr& a, const RecordingPtr& b, const std::vector<CauseKind>& accepted);

/// Where two recordings part.
struct Parting {
  SeriesStudy series;
  /// The call of the first recording at which they do, if they do.
  std::optional<Index> call;
  /// Its inputs agree and its outputs do not. Otherwise the programs' own code made the inputs differ.
  bool is_in_transform = false;
};
Parting study_pair(Lab& lab, const RecordingPtr& a, const RecordingPtr& b,
                   const std::vector<CauseKind>& accepted = {}, const StudyObserver& observer = {});

}  // namespace fftscope
