#pragma once

#include "core/run/experiment.hpp"

/// Between the options that state one transform, and its description.
namespace fftscope {

/// Nothing for a convolution, a round trip or an unknown operation.
std::optional<Direction> direction_of(Operation operation);
bool is_dct_or_dst(Operation operation);
/// Whether the experiment is one transform and nothing else.
bool is_single_transform(const Experiment& experiment);
/// Whether it has an option that only a single transform can have.
bool describes_one_transform(const Experiment& experiment);
bool is_shifted(const Experiment& experiment);

/// The real length behind an input that is a half spectrum of `bins`: the stated one, else the input's own,
/// else the even one. Throws InputError if it does not suit the bins.
Index real_length_of(const Experiment& experiment, const Array& input, Index bins);
/// The transform of an experiment that has its defaults, and whose operation has a direction. Throws
/// InputError if its lengths do not suit it.
TransformSpec transform_of(const Experiment& experiment, const Array& input);

Operation operation_of(const TransformSpec& spec);

/// `experiment` with the parts that it leaves open taken from `spec`. Defaults stay unstated.
Experiment completed_by(Experiment experiment, const TransformSpec& spec, const Shape& input);

/// `experiment` with another operation, and without the options that contradict that one.
Experiment with_operation(Experiment experiment, Operation operation);

/// `experiment` without anything that it says of a transform.
Experiment with_nothing_stated(Experiment experiment);

}  // namespace fftscope
