#pragma once

#include "core/engine/host_engine.hpp"
#include "core/transform/transform_spec.hpp"

namespace fftscope {

/// The transform of `input` as float64, before any part of it is kept or packed. It shares no code with the
/// pipeline that drives the engines, and takes any number of axes. `width` is f64 or long_double.
Array exact_transform(const Array& input, const TransformSpec& spec, Width width = Width::f64);

}  // namespace fftscope
