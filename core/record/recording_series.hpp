#pragma once

#include "core/record/recording.hpp"
#include "core/series/series_study.hpp"

namespace fftscope {

using RecordingPtr = std::shared_ptr<const Recording>;

/// Each judged call as a step. Loading one whose arrays were not kept throws InputError.
Series series_of_calls(const RecordingPtr& recording);
/// The verdicts that were given while it was recorded, with the deciding call diagnosed. The timeline has
/// steps only if they are wanted, since there may be millions.
SeriesStudy study_recording(Lab& lab, const Recording& recording, bool wants_steps = true,
                            const std::stop_token& stop = {});

/// "call 13 of 40, cufftExecR2C 96×70 at solver.cu:88, in step".
std::string call_text(const Recording& recording, const Call& call);
/// A sentence on the calls that were not judged; empty if all were.
std::string unjudged_text(const Recording& recording);

}  // namespace fftscope
