#include "core/run/steps/sampling.hpp"

#include "core/array/error.hpp"
#include "core/formats/source.hpp"

namespace fftscope {
namespace {

Array loaded_trajectory(const ExperimentStep& step, const Operands& operands) {
  const auto found = operands.of_steps.find(step.operand);
  if (found != operands.of_steps.end()) return found->second;
  throw InputError("The data comes with no trajectory: name one, as in '" + name_of(step.kind) +
                   " traj.cfl 256x256'.");
}

}  // namespace

Form Sampling::describing(const Form& samples) const {
  ArrayMetadata metadata = samples.outline.metadata();
  metadata.domain = Domain::frequency;
  // Nothing is to be shifted when they are shown.
  metadata.centered = true;
  metadata.affine.reset();
  metadata.labels.resize(samples.outline.rank());
  for (const int axis : metadata.transformed)
    metadata.labels[axis] = {axis + 1 == samples.outline.rank() ? "sample" : "readout"};
  metadata.trajectory = std::make_shared<const Array>(positions.stating(picture));
  return {samples.outline.with_metadata(metadata)};
}

std::string trajectory_name(const ExperimentStep& step) {
  return step.operand.empty() ? "The data's trajectory" : "The trajectory " + short_name(step.operand);
}

Sampling sampling_of(const ExperimentStep& step, const Operands& operands, const Shape& picture) {
  const auto spokes = named_spokes(step.operand);
  Sampling sampling{{spokes ? radial_trajectory(*spokes, picture) : loaded_trajectory(step, operands),
                     trajectory_name(step)},
                    picture};
  sampling.positions.check_picture(picture);
  return sampling;
}

Sampling sampling_of(const ExperimentStep& step, const Operands& operands, const Array& samples) {
  const std::shared_ptr<const Array>& own = samples.metadata().trajectory;
  Shape picture = step.shape;
  if (picture.empty() && own && !own->metadata().attributes.empty())
    picture = SamplePositions(*own, trajectory_name(step)).picture_shape();
  Array trajectory;
  if (const auto spokes = named_spokes(step.operand)) {
    if (picture.empty()) picture = Shape(2, divide_up(samples.shape().back(), 2));
    trajectory = radial_trajectory(*spokes, picture);
  } else {
    trajectory = step.operand.empty() && own ? *own : loaded_trajectory(step, operands);
  }
  const SamplePositions positions(trajectory, trajectory_name(step));
  positions.check_data(samples);
  if (picture.empty()) picture = positions.picture_shape();
  positions.check_picture(picture);
  return {positions, picture};
}

}  // namespace fftscope
