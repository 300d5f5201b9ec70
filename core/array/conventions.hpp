#pragma once

#include "core/array/words.hpp"

/// The choices in which correct FFT programs differ. The first value of each is NumPy's default.
namespace fftscope {

/// Which direction is divided by N: NumPy's three choices, and neither, as in cuFFT and FFTW.
enum class Norm { backward, ortho, forward, none };

/// What a program kept of each complex value.
enum class Keep { complex, magnitude, power, phase, real };

/// A roll by half the length. The two differ by one place when the length is odd.
enum class Shift { none, fftshift, ifftshift };

/// How the half spectrum of n real values is stored. All but `none` take exactly n real numbers.
enum class Packing {
  /// n/2+1 complex bins.
  none,
  /// n/2 complex bins, with the Nyquist bin as the imaginary part of bin 0: vDSP, CMSIS and Ooura.
  nyquist_in_zero,
  /// The real parts, and then the imaginary parts backwards: FFTW's R2HC.
  halfcomplex,
  /// The real part of bin 0, and then both parts of each other bin: FFTPACK, and OpenCV's CCS.
  fftpack
};

/// Whether a DCT or DST weights its first or last term by √2, which makes its matrix orthogonal.
enum class Orthogonalize {
  no,
  yes,
  /// Older SciPy weights the first term of a DST-II or DST-III, where it is the last that needs it.
  first_term
};

template <>
struct Names<Norm> {
  static constexpr std::string_view noun = "normalisation";
  static constexpr auto values = name_list("backward", "ortho", "forward", "none");
};

template <>
struct Names<Keep> {
  static constexpr std::string_view noun = "part to keep";
  static constexpr auto values = name_list("complex", "magnitude", "power", "phase", "real");
};

template <>
struct Names<Shift> {
  static constexpr std::string_view noun = "shift";
  static constexpr auto values = name_list("none", "fftshift", "ifftshift");
};

template <>
struct Names<Packing> {
  static constexpr std::string_view noun = "packing";
  static constexpr auto values = name_list("none", "nyquist-in-zero", "halfcomplex", "fftpack");
};

template <>
struct Names<Orthogonalize> {
  static constexpr std::string_view noun = "way to orthogonalize";
  static constexpr auto values = name_list("no", "yes", "first-term");
};

}  // namespace fftscope
