#pragma once

#include "core/analysis/lab.hpp"
#include "core/record/program.hpp"
#include "core/record/recording.hpp"

namespace fftscope {

struct RecordOptions {
  /// After each plan's first calls, one in this many is judged.
  Index sample = 1;
  /// Keeps every call's figures and fingerprints, and arrays within the budget, as saving the recording
  /// needs.
  bool keeps_calls = false;
  /// For the arrays of calls that pass, in order from the call `keep_from` on.
  double budget_bytes = 0x1p28;
  Index keep_from = 1;
};

/// Runs a program unchanged, and judges every FFT call of it and of its children against that call's own
/// input. Throws InputError if it cannot be started.
Recording record_program(Lab& lab, const Launch& launch, const RecordOptions& options);

}  // namespace fftscope
