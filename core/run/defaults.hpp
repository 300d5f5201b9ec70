#pragma once

#include "core/run/experiment.hpp"

namespace fftscope {

/// `experiment` with its axes, precision, transform and kernel domain filled in from the data.
/// Throws InputError for a choice that the data or the operation rules out.
Experiment with_defaults(Experiment experiment, const Operands& operands);

/// The axes that the file says were transformed, or else the last `count` that are no colours or channels.
Axes default_axes(const Array& input, int count);
/// Whether the kernel calls for three transformed axes.
bool is_volume_kernel(const Array& kernel, Domain domain, const Array& input);

/// `kernel` with exactly `rank` axes, by adding or dropping axes of length 1.
Array with_rank(const Array& kernel, int rank);

}  // namespace fftscope
