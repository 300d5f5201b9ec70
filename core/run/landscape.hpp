#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// A picture with edges, lettering and texture, whose phase turns slowly. It is drawn for 16:9, with `x` to
/// the right and `y` upwards, each from -1 to 1.
Complex landscape_at(double x, double y);

}  // namespace fftscope
