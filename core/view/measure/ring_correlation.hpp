#pragma once

#include "core/array/array.hpp"

/// Where in frequency two pictures of one shape differ.
namespace fftscope {

/// The Fourier ring correlation: in each ring, Re Σ A·conj(B) over the root of Σ|A|² Σ|B|². Of n rings, ring
/// i is at i / (2 (n − 1)) cycles per sample. One in which either spectrum is zero gives NaN.
std::vector<double> ring_correlation(const Array& a, const Array& b);

/// The spectrum of B − A, centred.
Array error_spectrum(const Array& a, const Array& b);

}  // namespace fftscope
