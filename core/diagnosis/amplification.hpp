#pragma once

#include "core/verdict/assessment.hpp"

namespace fftscope {

/// What, in a correct program, can have made rounding grow beyond the limits of one transform.
enum class Amplifier {
  /// No ordinary correct program leaves such a difference.
  none,
  /// The difference is small, as cancellation or many steps leave it.
  many_steps,
  /// Only the lowest values differ much, as after the logarithm of nearly zero.
  logarithm,
  /// Only the largest values differ much, as after a division by nearly zero.
  quotient,
  /// The data are phases, which wrap round, and mean nothing where the magnitude is nearly zero.
  phase,
  /// Both sides are tiny noise, as where the exact result is zero.
  zero_result
};

/// For two results of one shape whose `assessment` against `limits` is a mismatch. It looks for the marks
/// that each amplifier leaves, which prove nothing either way: they only stand against calling the difference
/// a bug.
Amplifier likely_amplifier(const Array& a, const Array& b, const Limits& limits,
                           const Assessment& assessment);

/// The most wrong elements, among `size`, that still count as a few.
constexpr Index few_elements(Index size) {
  return std::max<Index>(1, std::min(size / 16, 16 + size / 10000));
}

}  // namespace fftscope
