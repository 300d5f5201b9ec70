#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// Samples that have a trajectory as centred 2-D k-space, for looking at. Each bin has the strongest sample
/// that is nearest to it, whatever its kz, or zero if there is none.
Array scattered_samples(const Array& samples);

}  // namespace fftscope
