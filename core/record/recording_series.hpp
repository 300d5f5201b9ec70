#pragma once

#include "core/compare/run_comparison.hpp"
#include "core/record/recording.hpp"

namespace fftscope {

using RecordingPtr = std::shared_ptr<const Recording>;

/// The verdicts that were given while it was recorded, with the deciding call diagnosed. The timeline has a
/// step for each call that the recording lists. Loading one whose arrays were not kept throws InputError.
Comparison judge_recording(EnginePool& pool, const RecordingPtr& recording, const std::stop_token& stop = {});

/// For a recording without a judged call.
std::string why_no_calls(const Recording& recording);

/// "call 13 of 40, cufftExecR2C 96×70 at solver.cu:88, in step".
std::string call_text(const Recording& recording, const Call& call);

}  // namespace fftscope
