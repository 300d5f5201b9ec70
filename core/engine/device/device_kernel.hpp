#pragma once

#include <cstdint>

namespace fftscope::device {

using Index = std::int64_t;
#include "core/engine/device/kernel_arguments.h"

/// Those of kernels.h.
enum class Kernel {
  gather_real,
  gather_real_to_complex,
  gather_complex_to_real,
  gather_complex,
  multiply,
  combine,
  resample_to_samples,
  resample_to_grid
};

}  // namespace fftscope::device
