#pragma once

#include "core/run/experiment.hpp"

/// The definitions, summed term by term in long double. They share no code with the pipeline.
namespace fftscope::test {

/// Over the last `rank` axes.
Array direct_dft(const Array& input, int rank, Direction direction);
/// Any transform, with its values rounded to `format` after each axis, as a careful library would leave them.
Array direct_transform(const Array& input, const TransformSpec& spec,
                       const NumberFormat& format = float64_format);
/// Over the last axes, as many as the kernel has.
Array direct_convolution(const Array& input, const Array& kernel, Mode mode);

}  // namespace fftscope::test
