#pragma once

#include "core/verdict/assessment.hpp"

/// The few ways in which a correct program turns rounding into a difference that looks like a bug. Each
/// function takes two results of one shape that exceed their bounds, and returns a sentence or two on what
/// was seen and how to settle it, or nothing. None depends on the unit of the values.
namespace fftscope {

/// The two differ by a factor or a constant that is as small as the error of a long sum. `axes` are the
/// transformed ones, and empty if they are unknown.
std::string long_sum_explanation(const Array& a, const Array& b, const Difference& difference,
                                 const NumberFormat& format, const Axes& axes);

/// The wrong elements are phases, logarithms or quotients of nearly zero, or values at a threshold. Or one
/// side is exactly zero, and the other noise about zero.
std::string sensitive_values_explanation(const Array& a, const Array& b, const ErrorBounds& bounds,
                                         const Assessment& assessment);

/// Half of the difference lies in a few weak values or frequencies, as it does just after rounding has put
/// one on either side of a threshold, and the program has gone on from there.
std::string threshold_explanation(const Array& a, const Array& b);

/// Whether nearly all of the difference lies in a few values or a small patch.
bool differ_in_few_values(const Array& a, const Array& b);

/// Whether nearly all of the difference lies in a minority of real values that are whole or half turns apart.
/// Phases that have wrapped look like many bugs, since the symmetry of a spectrum makes undos fit them.
bool differ_by_wrapped_phases(const Array& a, const Array& b, const Difference& difference);

/// Whether `value` is π or 180, times any power of two, to within `tolerance` octaves.
bool is_half_a_turn(double value, double tolerance);

/// The most wrong elements, among `size`, that still count as a few.
constexpr Index few_elements(Index size) {
  return std::max<Index>(1, std::min(size / 16, 16 + size / 10000));
}

}  // namespace fftscope
