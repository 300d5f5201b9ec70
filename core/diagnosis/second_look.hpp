#pragma once

#include "core/diagnosis/diagnosis.hpp"

/// Faults that hide within the bounds, where a huge value has lifted those above the other values.
namespace fftscope {

/// Exact zeros on one side, where the other continues a weak signal. The two have one shape.
std::optional<Cause> zeroed_signal(const Mismatch& sides);

/// Looks at the weak values of two sides that are within `bounds`, on their own scale. It costs next to
/// nothing where they agree on that scale too. The cause is `unknown` where rounding could leave the same.
std::optional<Cause> fault_in_weak_values(const Mismatch& sides, const ErrorBounds& bounds,
                                          const Difference& difference);

}  // namespace fftscope
