#pragma once

#include "core/run/experiment.hpp"

namespace fftscope {

/// `experiment` with its axes, precision, transform and kernel domain filled in from the data.
/// Throws InputError for a choice that the data or the operation rules out.
Experiment with_defaults(Experiment experiment, const Operands& operands);

/// `kernel` with exactly `rank` axes, by adding or dropping axes of length 1.
Array with_rank(const Array& kernel, int rank);

}  // namespace fftscope
