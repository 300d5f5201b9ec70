#pragma once

#include "core/record/recording.hpp"

/// What a call's input shows by itself.
namespace fftscope {

/// Nothing if every value is finite.
std::optional<Cause> non_finite_input(const Array& input);

/// The part of a C2R input that breaks X[-k] = conj(X[k]), as a share of its L2 norm. Zero unless it is
/// gross, and for any other kind of transform.
double asymmetry_of(const record::Signature& signature, const Array& input);

/// A fault that was seen, and that no option accepts. Without `advice`, it has that of its kind.
Cause seen_fault(CauseKind kind, std::string detail, std::string advice = {});

}  // namespace fftscope
