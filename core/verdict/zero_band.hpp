#pragma once

#include "core/verdict/difference.hpp"

/// Exact zeros where the other side has a signal, however weak that is beside its peak.
namespace fftscope {

/// Fewer elements than this prove nothing below the bounds.
inline constexpr Index shortest_band = 8;

/// Whether `zeroed` has a run of such zeros. One library may give exact zeros where another leaves rounding
/// noise, so a run counts only if the elements next to it are as weak, and yet agree on both sides. The two
/// have one shape.
bool has_zero_band(const Array& zeroed, const Array& other);

}  // namespace fftscope
