#pragma once

#include "core/verdict/difference.hpp"

namespace fftscope {

/// Whether `zeroed` has a run of exact zeros where `other` has a signal, however weak beside its peak.
/// One library may give exact zeros where another leaves rounding noise, so the run counts only if the
/// elements next to it are as weak, and yet agree on both sides. The two have one shape.
bool has_zero_band(const Array& zeroed, const Array& other);

/// Costs nothing unless the `difference` of the two has enough zeros on one side only.
bool has_zero_band_on_either_side(const Array& a, const Array& b, const Difference& difference);

}  // namespace fftscope
