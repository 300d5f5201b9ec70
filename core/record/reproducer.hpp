#pragma once

#include "core/record/recording.hpp"

namespace fftscope {

/// The source of a small program that makes one call of a recording three times, and checks it by direct
/// sums: C for FFTW, and CUDA for cuFFT. It has the call's own input if that is small and was kept, and
/// otherwise noise. Throws InputError if there is no such call, or it is not a Fourier transform in float32
/// or float64.
std::string reproducer(const Recording& recording, Index number);

}  // namespace fftscope
