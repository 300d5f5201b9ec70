#include <fmt/format.h>

#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"
#include "core/experiment/defaults.hpp"

namespace fftscope::causes {

Hypotheses kernel_flipped(const Evidence& evidence) {
  if (!depends_on_kernel(evidence) || evidence.problem->kernel.empty() || !evidence.same_shape()) return {};
  const Problem& problem = *evidence.problem;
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
  if (!same_flip && !problem.experiment.centered && !found.empty()) {
    const Array spectrum = reference_stage(problem, Stage::kernel_spectrum);
    const Array conjugated =
        Array::generate(spectrum.shape(), spectrum.type(), [&](Index i) { return std::conj(spectrum[i]); });
    found.push_back(remade_as(
        evidence, "{B} was made with the conjugate of the kernel's spectrum, which is a correlation.",
        reference_stage(with_transfer(problem, conjugated), evidence.stage)));
  }
  return found;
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
