#pragma once

/// The choices that users state, and the verdicts that they get. The first value of each convention is
/// NumPy's default.
namespace fftscope {

/// From best to worst.
enum class Verdict { identical, rounding, inconclusive, mismatch };

enum class Precision { f32, f64 };
enum class Domain { unknown, space, frequency };
enum class Transform { r2c, c2r, c2c };

/// As NumPy and SciPy call them. `unknown`, here and as a mode, has no name: it leaves the choice to
/// inference.
// clang-format off
enum class Operation {
  convolve, fft, ifft, roundtrip, hfft, ihfft,
  dct1, dct2, dct3, dct4, dst1, dst2, dst3, dst4,
  idct1, idct2, idct3, idct4, idst1, idst2, idst3, idst4,
  unknown
};
// clang-format on
enum class Mode { circular, same, full, valid, unknown };

/// Which element of a circular convolution's kernel leaves the input where it is. `corner` is what
/// ifft(fft(x) * fft(kernel)) gives.
enum class KernelOrigin { middle, corner };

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

}  // namespace fftscope
