#pragma once

namespace fftscope {

/// What is made of each value and the operand at its place.
enum class Combination {
  sum,
  product,
  /// The operand over the value, or zero where the value is zero.
  quotient,
  /// The larger of the two. A value that is NaN stays so.
  maximum
};

template <class Real>
Real combined(Combination how, Real value, Real operand) {
  if (how == Combination::sum) return value + operand;
  if (how == Combination::product) return value * operand;
  if (how == Combination::maximum) return value < operand ? operand : value;
  return value == 0 ? 0 : operand / value;
}

}  // namespace fftscope
