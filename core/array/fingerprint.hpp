#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// A few sums of an array's parts with random signs. The distance between two fingerprints estimates that
/// between their arrays, to within a factor of two, on whichever machines they were taken.
using Fingerprint = std::array<double, 12>;

Fingerprint fingerprint_of(const Array& array);
/// The distance between the two, over the norm of the first.
double relative_distance(const Fingerprint& a, const Fingerprint& b);

}  // namespace fftscope
