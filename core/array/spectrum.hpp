#pragma once

#include "core/array/array.hpp"

/// Half and full spectra. A half spectrum keeps bins 0 to n/2 of its last transformed axis.
namespace fftscope {

constexpr Index half_length(Index n) { return n / 2 + 1; }

inline Shape half_sizes(Shape sizes) {
  sizes.back() = half_length(sizes.back());
  return sizes;
}

/// The frequency of bin `k` in cycles per `n` samples, negative from the middle on as in numpy.
constexpr Index signed_frequency(Index k, Index n) { return k < (n + 1) / 2 ? k : k - n; }

/// Completes a half spectrum over `axes` by Hermitian symmetry.
Array full_spectrum(const Array& half, const Axes& axes, Index full_length);
Array half_spectrum(const Array& full, const Axes& axes);

/// Whether X[-k] = conj(X[k]) along `axes`, to within `tolerance` of the peak.
bool is_hermitian(const Array& spectrum, const Axes& axes, double tolerance);

/// If `array` has the symmetry of a half spectrum over its last `count` axes, the real length that its
/// last bin suggests.
std::optional<Index> apparent_real_length(const Array& array, int count);
/// The same over any axes, of which the last is the halved one.
std::optional<Index> apparent_real_length_along(const Array& array, const Axes& axes);

}  // namespace fftscope
