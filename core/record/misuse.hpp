#pragma once

#include "core/record/listener.hpp"
#include "core/record/recording.hpp"

/// What a call shows to be wrong, apart from its values against the reference.
namespace fftscope {

/// Each detail is a sentence whose subject is the call.
std::vector<Cause> misuse_in(const ReportedCall& call);

/// For a call whose output is wrong, and is what its buffer held before.
Cause idle_call_cause();

/// Whether a C2R input lacks its symmetry at the Nyquist frequency, as any spectral derivative leaves it.
bool has_asymmetric_nyquist(const ReportedCall& call);

}  // namespace fftscope
