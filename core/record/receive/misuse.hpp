#pragma once

#include "core/record/receive/native_call.hpp"

namespace fftscope {

/// What a call did wrong whatever its output is.
std::vector<Cause> faults_of(const NativeCall& call);
/// What explains its output, if that is wrong.
std::vector<Cause> suspicions_of(const NativeCall& call);

/// Of a call that overlapped another on one work area.
Cause shared_work_area(Index other_call);

}  // namespace fftscope
