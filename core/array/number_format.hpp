#pragma once

#include "core/array/array_metadata.hpp"

namespace fftscope {

/// Which numbers a program computed with, or a file holds, and so how much rounding loses. A format with a
/// fixed step is described as a floating-point one whose numbers are all subnormal.
struct NumberFormat {
  enum class Kind {
    floating_point,
    /// Every pass of a transform rounds to the step.
    fixed_point,
    /// Finished results were rounded to the step, once.
    whole_numbers,
    /// Text with a limited number of `digits`.
    printed
  };

  std::string_view name;
  /// Significant bits, the hidden one included.
  int bits = 0;
  /// The binary exponent of the smallest normal number.
  int least_exponent = 0;
  /// The binary exponent of the largest finite number.
  int greatest_exponent = 1023;
  Kind kind = Kind::floating_point;
  PrintedDigits digits;

  [[nodiscard]] double unit_roundoff() const { return std::ldexp(1.0, -bits); }
  /// Also the step of a format that has a fixed one.
  [[nodiscard]] double smallest_value() const { return std::ldexp(1.0, least_exponent - bits + 1); }
  [[nodiscard]] double largest_value() const {
    return std::ldexp(2 - 2 * unit_roundoff(), greatest_exponent);
  }
  [[nodiscard]] constexpr bool has_fixed_step() const {
    return kind == Kind::fixed_point || kind == Kind::whole_numbers;
  }
  /// The most that storing `value` can have changed it.
  [[nodiscard]] double half_step(double value) const;
  /// To nearest, without overflow.
  [[nodiscard]] double rounded(double value) const;
  [[nodiscard]] Complex rounded(Complex value) const {
    return {rounded(value.real()), rounded(value.imag())};
  }
  bool operator==(const NumberFormat&) const = default;
};

inline constexpr NumberFormat bfloat16_format{"bfloat16", 8, -126, 127};
inline constexpr NumberFormat float16_format{"float16", 11, -14, 15};
inline constexpr NumberFormat float32_format{"float32", 24, -126, 127};
inline constexpr NumberFormat float64_format{"float64", 53, -1022, 1023};
/// These three count in whole steps, as integer files do.
inline constexpr NumberFormat q15_format{"Q15 fixed-point", 15, 14, 1023, NumberFormat::Kind::fixed_point};
inline constexpr NumberFormat q31_format{"Q31 fixed-point", 31, 30, 1023, NumberFormat::Kind::fixed_point};
inline constexpr NumberFormat whole_number_format{"integer", 53, 52, 1023, NumberFormat::Kind::whole_numbers};

constexpr NumberFormat format_of(Precision precision) {
  return precision == Precision::f32 ? float32_format : float64_format;
}

/// The format with fewer bits. If either has a fixed step, the result keeps that step as well.
constexpr NumberFormat coarser(NumberFormat a, NumberFormat b) {
  if (a.has_fixed_step() == b.has_fixed_step()) return a.bits < b.bits ? a : b;
  NumberFormat stepped = a.has_fixed_step() ? a : b;
  const int lost_bits = stepped.bits - std::min(a.bits, b.bits);
  stepped.bits -= lost_bits;
  stepped.least_exponent -= lost_bits;
  return stepped;
}

/// The format that `--precision` calls f16, bf16, f32, f64, q15 or q31. Throws InputError.
NumberFormat format_named(std::string_view name);
/// The name by which `--precision` knows one of those formats.
std::string option_name(const NumberFormat& format);

}  // namespace fftscope
