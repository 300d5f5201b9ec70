#include "core/run/reference.hpp"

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

double non_hermitian_share(const Problem& problem) {
  if (!problem.transform || problem.transform->kind != TransformKind::c2r) return 0;
  // Edits, and padding or cutting, can each break the symmetry.
  const Shape& shape = problem.operands.input.shape();
  if (!problem.experiment.edits.empty() || problem.transform->resized_shape(shape) != shape) return 1;
  Shape roll = problem.centring;
  roll.insert(roll.begin(), 0);
  const Array spectrum = rolled(problem.input, roll);
  const Index length = problem.sizes.back();
  Magnitude asymmetry;
  for (const Index bin : length % 2 == 0 ? Shape{0, length / 2} : Shape{0}) {
    Shape origin(spectrum.rank(), 0);
    Shape plane = spectrum.shape();
    origin.back() = bin;
    plane.back() = 1;
    const Array bins = cropped(spectrum, origin, plane);
    const IndexMap mirror = IndexMap::mirroring(plane, last_axes(bins.rank(), bins.rank() - 1));
    asymmetry.add(magnitude_of(
        Array::generate(plane, complex128, [&](Index i) { return bins[i] - std::conj(bins[mirror(i)]); })));
  }
  const Magnitude size = magnitude_of(spectrum);
  return asymmetry.peak > 16 * format_of(problem.precision()).unit_roundoff() * size.peak
             ? asymmetry.l2 / size.l2
             : 0;
}

}  // namespace fftscope
