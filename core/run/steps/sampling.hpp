#pragma once

#include "core/run/experiment.hpp"
#include "core/run/steps/form.hpp"
#include "core/run/steps/sample_positions.hpp"

namespace fftscope {

/// A trajectory, and the picture whose spectrum it samples.
struct Sampling {
  /// `samples`, saying that it lies along this trajectory.
  [[nodiscard]] Form describing(const Form& samples) const;

  SamplePositions positions;
  Shape picture;
};

/// What messages call a step's trajectory.
std::string trajectory_name(const ExperimentStep& step);
/// That of a `nufft` step for a picture of these lengths. Throws InputError if the two do not fit.
Sampling sampling_of(const ExperimentStep& step, const Operands& operands, const Shape& picture);
/// That of a step which turns these samples into a picture. Throws InputError if they do not fit.
Sampling sampling_of(const ExperimentStep& step, const Operands& operands, const Array& samples);

}  // namespace fftscope
