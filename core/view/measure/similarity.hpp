#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// How near one reconstruction is to another, as scikit-image defines it. Complex values count by their
/// magnitude, and the range is the truth's. A figure that is not defined for the data is NaN.
struct Similarity {
  /// The L2 norm of the error over that of the truth.
  double nrmse = 0;
  /// With a uniform window of 7 along every axis. Shorter axes are channels, which are averaged.
  double ssim = 0;
  /// In decibels. Infinite for equal arrays.
  double psnr = 0;
};

/// Throws InputError unless the shapes are equal but for axes of length 1.
Similarity similarity_of(const Array& truth, const Array& test);

/// The NRMSE alone, which is much quicker.
double nrmse_of(const Array& truth, const Array& test);

void require_equal_shapes(const Array& truth, const Array& test);

/// What is measured: the values of two real arrays, or the magnitudes of both if either is complex.
std::pair<Array, Array> measured_values(const Array& truth, const Array& test);

}  // namespace fftscope
