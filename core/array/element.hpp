#pragma once

#include <cmath>
#include <complex>
#include <numbers>
#include <type_traits>

#include "core/api/enums.hpp"
#include "core/array/words.hpp"

namespace fftscope {

using Complex = std::complex<double>;

enum class Field { real, complex };

template <>
struct Names<Precision> {
  static constexpr std::string_view noun = "precision";
  static constexpr auto values = name_list("f32", "f64");
};

struct ElementType {
  Precision precision = Precision::f32;
  Field field = Field::real;

  [[nodiscard]] constexpr int components() const { return field == Field::complex ? 2 : 1; }
  [[nodiscard]] constexpr int component_bytes() const { return precision == Precision::f64 ? 8 : 4; }
  [[nodiscard]] constexpr int bytes() const { return components() * component_bytes(); }
  /// As numpy calls it.
  [[nodiscard]] std::string name() const {
    return (field == Field::complex ? "complex" : "float") + std::to_string(8 * bytes());
  }
  auto operator<=>(const ElementType&) const = default;
};

inline constexpr ElementType float32{Precision::f32, Field::real};
inline constexpr ElementType float64{Precision::f64, Field::real};
inline constexpr ElementType complex64{Precision::f32, Field::complex};
inline constexpr ElementType complex128{Precision::f64, Field::complex};

/// The narrowest type that holds the values of both.
constexpr ElementType common_type(ElementType a, ElementType b) {
  return {std::max(a.precision, b.precision), std::max(a.field, b.field)};
}

template <class T>
inline constexpr bool is_complex_v = false;
template <class Real>
inline constexpr bool is_complex_v<std::complex<Real>> = true;

template <class T>
using RealOf = decltype(std::real(T{}));

template <class T>
inline constexpr ElementType element_type_of{
    std::is_same_v<RealOf<T>, float> ? Precision::f32 : Precision::f64,
    is_complex_v<T> ? Field::complex : Field::real};

/// Rounds to `To`, which drops the imaginary part if it is real.
template <class To, class From>
constexpr To element_cast(From value) {
  if constexpr (is_complex_v<To>) {
    return {static_cast<RealOf<To>>(std::real(value)), static_cast<RealOf<To>>(std::imag(value))};
  } else {
    return static_cast<To>(std::real(value));
  }
}

/// A number as it is, and the complex types of FFTW (two in an array) and CUDA (x and y) as std::complex.
template <class T>
constexpr auto standard_number(const T& value) {
  if constexpr (std::is_array_v<T>) {
    return std::complex(value[0], value[1]);
  } else if constexpr (requires { value.y; }) {
    return std::complex(value.x, value.y);
  } else {
    return value;
  }
}

/// Calls `function` with a zero of the C++ type that `type` stands for.
template <class Function>
decltype(auto) with_element_type(ElementType type, Function&& function) {
  if (type == float32) return function(float{});
  if (type == float64) return function(double{});
  if (type == complex64) return function(std::complex<float>{});
  return function(Complex{});
}

/// In radians.
inline constexpr double full_turn = 2 * std::numbers::pi;

inline bool is_finite(Complex value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }

/// |value|, several times faster than std::abs where the squares are in range.
inline double modulus(Complex value) {
  const double square = value.real() * value.real() + value.imag() * value.imag();
  if (square > 1e-290 && square < 1e290) return std::sqrt(square);
  return value.imag() == 0 ? std::abs(value.real()) : std::abs(value);
}

}  // namespace fftscope
