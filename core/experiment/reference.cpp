#include "core/experiment/reference.hpp"

#include "core/array/rearrange.hpp"
#include "core/array/statistics.hpp"
#include "core/transform/exact_transform.hpp"

namespace fftscope {

Array exact_single_transform(const Problem& problem) {
  TransformSpec batched = *problem.transform;
  batched.axes = last_axes(problem.input.rank(), problem.input.rank() - 1);
  return problem.presented(Stage::output,
                           exact_transform(problem.input, batched, wider_than(problem.precision())));
}

bool has_undefined_input(const Problem& problem) {
  if (!problem.transform || problem.transform->kind != TransformKind::c2r) return false;
  // Edits, and padding or cutting, can each break the symmetry.
  const Shape& shape = problem.operands.input.shape();
  if (!problem.experiment.edits.empty() || problem.transform->resized_shape(shape) != shape) return true;
  Shape roll = problem.centring;
  roll.insert(roll.begin(), 0);
  const Array spectrum = rolled(problem.input, roll);
  const double tolerance = 16 * format_of(problem.precision()).unit_roundoff() * magnitude_of(spectrum).peak;
  const Index length = problem.sizes.back();
  return std::ranges::any_of(length % 2 == 0 ? Shape{0, length / 2} : Shape{0}, [&](Index bin) {
    Shape origin(spectrum.rank(), 0);
    Shape plane = spectrum.shape();
    origin.back() = bin;
    plane.back() = 1;
    const Array bins = cropped(spectrum, origin, plane);
    const double peak = magnitude_of(bins).peak;
    return peak > 0 && !is_hermitian(bins, last_axes(bins.rank(), bins.rank() - 1), tolerance / peak);
  });
}

}  // namespace fftscope
