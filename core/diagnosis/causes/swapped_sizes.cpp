#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"
#include "core/transform/exact_transform.hpp"
#include "core/transform/kept.hpp"

namespace fftscope::causes {
namespace {

/// The same memory, with the lengths of `axes` in reverse order.
Array with_sizes_swapped(const Array& array, const Axes& axes) {
  Shape shape = array.shape();
  for (std::size_t i = 0; i < axes.size(); ++i) shape[axes[i]] = array.shape()[axes[axes.size() - 1 - i]];
  return array.reshaped(shape);
}

void add_swapped(const Evidence& evidence, const Shape& sizes, const Array& remade, Hypotheses& found) {
  const Shape swapped(sizes.rbegin(), sizes.rend());
  found.push_back(remade_as(
      evidence,
      fmt::format("{{B}} comes from a plan for {} that ran on data of {}. Transposing it does not mend that.",
                  format_shape(swapped), format_shape(sizes)),
      remade.size() == evidence.expected.size() ? remade.reshaped(evidence.shape()) : remade));
}

void add_convolution(const Evidence& evidence, Hypotheses& found) {
  const Problem& problem = *evidence.problem;
  const Shape swapped(problem.sizes.rbegin(), problem.sizes.rend());
  if (problem.experiment.mode != Mode::circular || problem.output_sizes != problem.sizes ||
      swapped == problem.sizes || problem.experiment.centered || evidence.stage != Stage::output)
    return;
  const Axes axes = all_axes(static_cast<int>(swapped.size()));
  const Index real_length = problem.is_real() ? problem.sizes.back() : 0;
  const Array padded = inverse_dft(reference_stage(problem, Stage::kernel_spectrum), axes, real_length);
  Experiment experiment{.kernel = "the misread kernel",
                        .kernel_domain = Domain::frequency,
                        .axes = last_axes(problem.input.rank(), padded.rank()),
                        .precision = problem.precision(),
                        .transform = Transform::c2c,
                        .norm = problem.experiment.norm};
  const Array input = with_sizes_swapped(problem.input, experiment.axes);
  const Array output = reference_stage(
      {std::move(experiment), {input, forward_dft(padded.reshaped(swapped), axes)}}, Stage::output);
  add_swapped(evidence, problem.sizes,
              problem.presented(Stage::output, output.reshaped(problem.input.shape())), found);
}

void add_single_transform(const Evidence& evidence, Hypotheses& found) {
  const Problem& problem = *evidence.problem;
  TransformSpec swapped = *problem.transform;
  std::ranges::reverse(swapped.lengths);
  const Array& input = problem.operands.input;
  const Shape shape = swapped.resized_shape(input.shape());
  if (swapped.lengths == problem.sizes || element_count(shape) != input.size() ||
      evidence.stage != Stage::output || !std::ranges::is_sorted(swapped.axes))
    return;
  const Array remade = exact_transform(input.reshaped(shape), swapped, wider_than(problem.precision()));
  add_swapped(evidence, problem.sizes, kept_result(remade, swapped), found);
}

}  // namespace

Hypotheses sizes_swapped(const Evidence& evidence) {
  Hypotheses found;
  if (depends_on_kernel(evidence)) add_convolution(evidence, found);
  if (evidence.problem && evidence.problem->transform) {
    add_single_transform(evidence, found);
    return found;
  }
  if (!evidence.expected.is_complex() || !evidence.actual.is_complex()) return found;
  // The first element is the sum of the input, whatever its shape, and a complex transform keeps the norm
  // too.
  const auto alike = [&](double a, double b, double unit) {
    return std::abs(a - b) <= 1e-3 * std::max(a, unit);
  };
  const double first = modulus(evidence.expected[0]);
  const double rms = evidence.expected_size.l2 / std::sqrt(evidence.expected.size());
  const bool same_sum = alike(first, modulus(evidence.actual[0]), rms);
  const bool same_share =
      alike(first, modulus(evidence.actual[0]) * evidence.expected_size.l2 / evidence.actual_size.l2, rms);

  for (const Axes& axes : evidence.likely_axes()) {
    if (axes.size() < 2) continue;
    throw_if_stopped(evidence.stop);
    const auto lengths = real_lengths(evidence, axes);
    for (const Index length : same_sum ? lengths : std::vector<Index>()) {
      const Array input = inverse_dft(evidence.expected, axes, length);
      const Shape real_sizes = lengths_along(input.shape(), axes);
      if (!std::equal(real_sizes.begin(), real_sizes.end(), real_sizes.rbegin()))
        add_swapped(evidence, real_sizes, forward_dft(with_sizes_swapped(input, axes), axes, Transform::r2c),
                    found);
    }
    const Shape sizes = lengths_along(evidence.shape(), axes);
    if (!same_share || evidence.actual.size() != evidence.expected.size() ||
        std::equal(sizes.begin(), sizes.end(), sizes.rbegin()))
      continue;
    const Domain domain = evidence.expected.metadata().domain;
    if (domain != Domain::space)
      add_swapped(evidence, sizes,
                  forward_dft(with_sizes_swapped(inverse_dft(evidence.expected, axes), axes), axes), found);
    if (domain != Domain::frequency)
      add_swapped(evidence, sizes,
                  inverse_dft(with_sizes_swapped(forward_dft(evidence.expected, axes), axes), axes), found);
  }
  return found;
}

}  // namespace fftscope::causes
