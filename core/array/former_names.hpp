#pragma once

#include "core/array/number_format.hpp"

/// Names from release 0.1.0 that have since been replaced. They stay for the programs that use them.
namespace fftscope {

struct EngineJob;

using FloatFormat = NumberFormat;
using Order = EngineJob;

}  // namespace fftscope
