#pragma once

#include "core/array/array.hpp"

/// The marks of a value that rounding put above a threshold in one correct program, and below it in another.
/// Like an amplifier's, they prove nothing, and only stand against calling a difference a bug.
namespace fftscope {

/// Whether half of the difference between two finite results lies in a few weak values, in a small patch of
/// them, or in a few weak frequencies.
bool lies_in_few_weak_values(const Array& a, const Array& b);

/// Whether half of that difference lies in a handful of values, weak or not.
bool lies_in_a_handful(const Array& a, const Array& b);

/// Whether either result has at `element` a value that both have elsewhere, as a mask or a clamp leaves.
bool holds_a_common_value(const Array& a, const Array& b, Index element);

}  // namespace fftscope
