#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// A binary floating-point format.
struct FloatFormat {
  std::string_view name;
  /// Significant bits, the hidden one included.
  int bits = 0;
  /// Of the smallest normal number.
  int least_exponent = 0;

  [[nodiscard]] double unit_roundoff() const { return std::ldexp(1.0, -bits); }
  [[nodiscard]] double smallest_value() const { return std::ldexp(1.0, least_exponent - bits + 1); }
  /// To nearest, without overflow.
  [[nodiscard]] double rounded(double value) const;
  [[nodiscard]] Complex rounded(Complex value) const {
    return {rounded(value.real()), rounded(value.imag())};
  }
  bool operator==(const FloatFormat&) const = default;
};

inline constexpr FloatFormat bfloat16_format{"bfloat16", 8, -126};
inline constexpr FloatFormat float16_format{"float16", 11, -14};
inline constexpr FloatFormat float32_format{"float32", 24, -126};
inline constexpr FloatFormat float64_format{"float64", 53, -1022};

constexpr FloatFormat format_of(Precision precision) {
  return precision == Precision::f32 ? float32_format : float64_format;
}
constexpr FloatFormat coarser(FloatFormat a, FloatFormat b) { return a.bits < b.bits ? a : b; }

/// Whether `test` holds for every finite real and imaginary part.
bool all_parts(const Array& array, const std::function<bool(double)>& test);

/// The format that a result was evidently computed in. Float64 and text that hold only float32 values
/// count as float32, unless they are too plain to tell. Integers count as exact.
FloatFormat evident_format(const Array& array);

/// f64 for float64 data, and for text that float32 cannot have printed; otherwise f32.
Precision default_precision(const Array& input);

}  // namespace fftscope
