#include "core/diagnosis/recompute.hpp"

#include "core/array/spectrum.hpp"
#include "core/engine/fftw/fftw_engine.hpp"
#include "core/run/pipeline.hpp"
#include "core/run/reference.hpp"
#include "core/run/single_transform.hpp"
#include "core/transform/exact_transform.hpp"

namespace fftscope {

Array forward_dft(const Array& array, const Axes& axes, Transform transform) {
  return exact_transform(array,
                         {.kind = transform == Transform::c2c ? TransformKind::c2c : TransformKind::r2c,
                          .axes = axes,
                          .lengths = lengths_along(array.shape(), axes)});
}

Array inverse_dft(const Array& array, const Axes& axes, Index real_length) {
  TransformSpec spec{real_length > 0 ? TransformKind::c2r : TransformKind::c2c, Direction::inverse, axes,
                     lengths_along(array.shape(), axes)};
  if (real_length > 0) spec.lengths.back() = real_length;
  return exact_transform(array, spec);
}

Array reference_stage(const Problem& problem, Stage stage) {
  if (stage == Stage::output && is_single_transform(problem.experiment))
    return problem.kept(stage, exact_single_transform(problem));
  FftwEngine engine(HostEngine::Arithmetic::wider);
  return compute_stage(problem, engine, stage);
}

Problem with_transfer(Problem problem, const Array& transfer) {
  const SpectrumGrid grid = problem.grid();
  problem.kernel = {};
  problem.transfer = converted(transfer, grid.type).reshaped(Layout::dense(1, grid.bins, grid.type).shape());
  return problem;
}

Hypothesis remade_as(const Evidence& evidence, std::string detail, const Array& remade) {
  const bool same_shape = remade.shape() == evidence.shape();
  ArrayMetadata metadata = same_shape ? evidence.expected.metadata() : remade.metadata();
  metadata.printed.reset();
  // A fault can change how large the result is, and a transform spreads what printing lost over every
  // element.
  ErrorBounds bounds = evidence.bounds_for(remade);
  const NumberFormat stored = stored_format(evidence.expected);
  const double lost = stored.kind == NumberFormat::Kind::floating_point
                          ? 0
                          : 4 * stored.half_step(evidence.expected_size.peak) * magnitude_of(remade).l2 /
                                evidence.expected_size.l2;
  for (std::size_t member = 0; member < bounds.each.size(); ++member) {
    ErrorBound& limit = bounds.each[member];
    if (same_shape && evidence.has_reference() && bounds.each.size() == evidence.expected_bounds.each.size())
      limit = limit.plus(evidence.expected_bounds.each[member]);
    limit = limit.plus({lost * std::sqrt(bounds.members.size()), lost});
  }
  return {.detail = std::move(detail), .remade = remade.with_metadata(metadata), .bounds = bounds};
}

bool depends_on_kernel(const Evidence& evidence) {
  return evidence.problem && evidence.problem->experiment.operation == Operation::convolve &&
         evidence.stage >= Stage::kernel_spectrum;
}

std::vector<Index> real_lengths(const Evidence& evidence, const Axes& axes) {
  const Array& spectrum = evidence.expected;
  if (spectrum.metadata().full_length > 0) {
    const bool halves_this = spectrum.metadata().transformed.back() == axes.back();
    return halves_this ? std::vector{spectrum.metadata().full_length} : std::vector<Index>();
  }
  if (evidence.has_reference()) return {};
  const auto length = apparent_real_length_along(spectrum, axes);
  return length ? std::vector{*length} : std::vector<Index>();
}

}  // namespace fftscope
