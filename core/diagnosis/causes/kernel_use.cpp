#include <fmt/format.h>

#include "core/array/spectrum.hpp"
#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"
#include "core/run/defaults.hpp"

namespace fftscope::causes {

namespace {

Hypothesis with_conjugated_spectrum(const Evidence& evidence) {
  const Array spectrum = reference_stage(*evidence.problem, Stage::kernel_spectrum);
  const Array conjugated =
      Array::generate(spectrum.shape(), spectrum.type(), [&](Index i) { return std::conj(spectrum[i]); });
  return remade_as(evidence,
                   "{B} was made with the conjugate of the kernel's spectrum, which is a correlation.",
                   reference_stage(with_transfer(*evidence.problem, conjugated), evidence.stage));
}

}  // namespace

Hypotheses kernel_flipped(const Evidence& evidence) {
  if (!depends_on_kernel(evidence) || !evidence.same_shape()) return {};
  const Problem& problem = *evidence.problem;
  if (problem.kernel.empty())
    return problem.operands.kernel.is_complex() && !problem.experiment.centered
               ? Hypotheses{with_conjugated_spectrum(evidence)}
               : Hypotheses();
  const Array& kernel = problem.operands.kernel;
  Hypotheses found;
  const auto add_kernel = [&](const Array& other) {
    if (same_bits(other, kernel)) return;
    found.push_back(
        remade_as(evidence, "{B} was made with the kernel flipped, which is a correlation.",
                  reference_stage({problem.experiment, {problem.operands.input, other}}, evidence.stage)));
  };
  const Array backwards = flipped(kernel);
  add_kernel(backwards);
  if (kernel.is_complex())
    add_kernel(
        Array::generate(kernel.shape(), kernel.type(), [&](Index i) { return std::conj(backwards[i]); }));

  // Conjugating the spectrum flips the kernel about index 0, which is its middle only if it is odd and
  // circular.
  const bool same_flip = problem.experiment.mode == Mode::circular && kernel.size() % 2 == 1 &&
                         problem.experiment.kernel_origin != KernelOrigin::corner;
  if (!same_flip && !problem.experiment.centered && !found.empty())
    found.push_back(with_conjugated_spectrum(evidence));
  return found;
}

Hypotheses product_left_undone(const Evidence& evidence) {
  if (!depends_on_kernel(evidence) || evidence.stage != Stage::output || !evidence.same_shape() ||
      evidence.problem->experiment.mode != Mode::circular || evidence.axes.empty())
    return {};
  const Problem& problem = *evidence.problem;
  const Array input = forward_dft(problem.presented(Stage::input, problem.input), evidence.axes);
  const Array right = forward_dft(evidence.expected, evidence.axes);
  const Array found = forward_dft(evidence.actual, evidence.axes);
  const Index stride = strides_of(evidence.shape())[evidence.axes.back()];
  const Index length = evidence.shape()[evidence.axes.back()];

  Hypotheses hypotheses;
  // The kernel that multiplies often divides by N as well.
  for (const double gain : {1.0, static_cast<double>(problem.points())}) {
    const auto was_skipped = [&](Index i) {
      return modulus(found[i] - gain * input[i]) < 0.1 * modulus(found[i] - right[i]);
    };
    std::vector<Index> skipped;
    for (Index i = 0; i < found.size(); ++i) {
      if (was_skipped(i) && (!problem.is_real() || i / stride % length < half_length(length)))
        skipped.push_back(i);
    }
    if (skipped.size() < 2) continue;
    const Array spectrum = Array::generate(
        found.shape(), complex128, [&](Index i) { return was_skipped(i) ? gain * input[i] : right[i]; });
    hypotheses.push_back(remade_as(
        evidence,
        fmt::format("In {{B}}, {} of the spectrum, within {}, were never multiplied by the kernel's.",
                    counted(std::ssize(skipped), "bin"),
                    format_region(region_of(skipped, found.shape()), found.shape())),
        converted(inverse_dft(spectrum, evidence.axes), {Precision::f64, evidence.expected.type().field})));
    hypotheses.back().advice =
        "Check the launch of the GPU kernel that multiplies: round its grid size up, and count the bins of "
        "the spectrum and not the input's elements.";
  }
  return hypotheses;
}

Hypotheses other_boundary(const Evidence& evidence) {
  if (!depends_on_kernel(evidence) || evidence.problem->kernel.empty() || evidence.stage != Stage::output ||
      !evidence.same_shape())
    return {};
  Experiment other = evidence.problem->experiment;
  if (other.mode != Mode::circular && other.mode != Mode::same) return {};
  other.mode = other.mode == Mode::same ? Mode::circular : Mode::same;
  other.padded.clear();
  other.kernel_origin.reset();
  const std::string detail =
      other.mode == Mode::circular
          ? "{B} is a circular convolution, which wraps round at the border, and {A} is a linear one."
          : "{B} is a linear convolution, and {A} is a circular one, which wraps round at the border.";
  return {remade_as(evidence, detail, reference_stage({other, evidence.problem->operands}, Stage::output))};
}

}  // namespace fftscope::causes
