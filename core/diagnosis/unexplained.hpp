#pragma once

#include "core/diagnosis/evidence.hpp"

/// The two causes that need no undo.
namespace fftscope {

/// Nothing unless one side has NaN or Inf where the other does not.
std::optional<Cause> non_finite_cause(const Evidence& evidence);

Cause unknown_cause(const Evidence& evidence);

}  // namespace fftscope
