#pragma once

#include "core/record/listener.hpp"
#include "core/record/recording.hpp"

namespace fftscope {

/// What a call did wrong whatever its output is.
std::vector<Cause> misuse_in(const ReportedCall& call);

/// For a wrong output that is what its buffer held before.
Cause idle_call_cause();
/// Nothing if every value is finite.
std::optional<Cause> non_finite_input(const Array& input);

/// The parts of a C2R input that break X[-k] = conj(X[k]), as shares of its L2 norm. Each is zero unless it
/// is gross.
struct Asymmetry {
  /// A spectral derivative leaves this, so it is no fault.
  double at_nyquist = 0;
  double elsewhere = 0;
};
/// Zero for any other kind of transform.
Asymmetry asymmetry_of(const record::Signature& signature, const Array& input);

}  // namespace fftscope
