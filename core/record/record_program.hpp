#pragma once

#include "core/record/call_judge.hpp"
#include "core/record/program.hpp"

namespace fftscope {

/// Runs a program unchanged, and judges every FFT call of it and of its children against that call's own
/// input. If there is a `save`, it gets the recording so far every now and then. Throws InputError if the
/// program cannot be started.
Recording record_program(EnginePool& pool, const Launch& launch, const RecordOptions& options,
                         const std::function<void(const Recording&)>& save = {});

}  // namespace fftscope
