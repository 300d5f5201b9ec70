#include "core/diagnosis/recompute.hpp"

#include "core/array/spectrum.hpp"
#include "core/engine/fftw_engine.hpp"
#include "core/experiment/pipeline.hpp"

namespace fftscope {
namespace {

Array lone_transform(const Array& array, Experiment experiment) {
  experiment.precision = Precision::f64;
  FftwEngine engine;
  return compute_stage({std::move(experiment), {array.with_meaning({})}}, engine).with_meaning({});
}

}  // namespace

Array forward_dft(const Array& array, const Axes& axes, Transform transform) {
  return lone_transform(array, {.operation = Operation::fft, .axes = axes, .transform = transform});
}

Array inverse_dft(const Array& array, const Axes& axes, Index real_length) {
  return lone_transform(array, {.operation = Operation::ifft,
                                .axes = axes,
                                .transform = real_length > 0 ? Transform::c2r : Transform::c2c,
                                .length = real_length});
}

Array reference_stage(const Problem& problem, Stage stage) {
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
  Meaning meaning = same_shape ? evidence.expected.meaning() : remade.meaning();
  meaning.printed.reset();
  // A fault can change how large the result is, and a transform spreads what printing lost over every
  // element.
  Limits limits = evidence.limits_for(remade);
  const auto& printed = evidence.expected.meaning().printed;
  const double lost = printed ? 4 * printed->half_unit(evidence.expected_size.peak) *
                                    magnitude_of(remade).l2 / evidence.expected_size.l2
                              : 0;
  for (std::size_t member = 0; member < limits.each.size(); ++member) {
    Limit& limit = limits.each[member];
    if (same_shape && evidence.has_reference() && limits.each.size() == evidence.trusting.each.size())
      limit = limit.plus(evidence.trusting.each[member]);
    limit = limit.plus({lost * std::sqrt(limits.members.size()), lost});
  }
  return {.detail = std::move(detail), .remade = remade.with_meaning(meaning), .limits = limits};
}

bool depends_on_kernel(const Evidence& evidence) {
  return evidence.problem && evidence.problem->experiment.operation == Operation::convolve &&
         evidence.stage >= Stage::kernel_spectrum;
}

std::vector<Index> real_lengths(const Evidence& evidence, const Axes& axes) {
  const Array& spectrum = evidence.expected;
  if (spectrum.meaning().full_length > 0) return {spectrum.meaning().full_length};
  if (evidence.has_reference() || axes != last_axes(spectrum.rank(), static_cast<int>(axes.size())))
    return {};
  const auto length = apparent_real_length(spectrum, static_cast<int>(axes.size()));
  return length ? std::vector{*length} : std::vector<Index>();
}

}  // namespace fftscope
