#include <fmt/format.h>

#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"
#include "core/diagnosis/spectra.hpp"
#include "core/run/reference.hpp"
#include "core/transform/exact_transform.hpp"

/// What a C2R transform does when its input is not what it needs.
namespace fftscope::causes {
namespace {

bool both_real(const Evidence& evidence) {
  return evidence.same_shape() && !evidence.expected.is_complex() && !evidence.actual.is_complex();
}

/// The lines of an array along one axis.
struct Rows {
  Index length;
  Index stride;

  [[nodiscard]] Index row_of(Index i) const { return i / stride / length * stride + i % stride; }
  [[nodiscard]] Index position(Index i) const { return i / stride % length; }
  [[nodiscard]] Index element(Index row, Index position) const {
    return (row / stride * length + position) * stride + row % stride;
  }
};

/// The mean error at the even and at the odd positions of a row.
using Offsets = std::array<double, 2>;

/// An odd length has no Nyquist bin, so its two offsets are equal.
Offsets offsets_of(const Evidence& evidence, const Rows& rows, Index row) {
  Offsets sums{};
  for (Index x = 0; x < rows.length; ++x)
    sums.at(x % 2) +=
        (evidence.actual[rows.element(row, x)] - evidence.expected[rows.element(row, x)]).real();
  if (rows.length % 2 == 1) sums.fill((sums[0] + sums[1]) / 2);
  return {2 * sums[0] / rows.length, 2 * sums[1] / rows.length};
}

void add_row_offsets(const Evidence& evidence, int axis, Hypotheses& found) {
  constexpr Index shortest_row = 4;
  const Rows rows{evidence.shape()[axis], strides_of(evidence.shape())[axis]};
  if (rows.length < shortest_row) return;
  // One row is enough to rule most arrays out.
  const Index worst = evidence.worst;
  const Index far =
      rows.element(rows.row_of(worst), (rows.position(worst) + 2) % (rows.length - rows.length % 2));
  const auto error = [&](Index i) { return evidence.actual[i] - evidence.expected[i]; };
  if (modulus(error(far) - error(worst)) >
      0.1 * modulus(error(worst)) + 4 * evidence.expected_bounds.of(worst).element)
    return;

  const auto offsets = std::make_shared<std::vector<Offsets>>(evidence.expected.size() / rows.length);
  parallel_for(std::ssize(*offsets), grain_for(rows.length), [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) (*offsets)[row] = offsets_of(evidence, rows, row);
  });
  const auto size_of = [](const Offsets& pair) { return std::abs(pair[0]) + std::abs(pair[1]); };
  const auto largest = std::ranges::max_element(*offsets, {}, size_of);
  const auto [even, odd] = *largest;
  if (!evidence.problem) {
    // One constant throughout has many other causes, and rows that hold nothing but the offsets fit any.
    const bool is_one_constant = std::ranges::all_of(*offsets, [&, even = even](const Offsets& pair) {
      return size_of({pair[0] - even, pair[1] - even}) < 0.01 * std::abs(even);
    });
    const auto varies = [&](Index i) {
      return rows.position(i) >= 2 && modulus(evidence.expected[i] - evidence.expected[i - 2 * rows.stride]) >
                                          8 * evidence.strict_bounds.of(i).element;
    };
    const bool alternates = std::abs(even - odd) > 0.1 * size_of(*largest);
    // Offsets with nothing at the Nyquist frequency are more plainly a fault of each line's mean.
    const auto has_nyquist_term = [&](const Offsets& pair) {
      return std::abs(pair[0] - pair[1]) > 1e-3 * size_of(*largest);
    };
    if (rows.length % 2 == 0 && std::ranges::none_of(*offsets, has_nyquist_term)) return;
    if (is_one_constant || (!alternates && std::ranges::none_of(evidence.sample, varies))) return;
  }
  Region row{unravel(rows.element(largest - offsets->begin(), 0), evidence.shape())};
  row.last = unravel(rows.element(largest - offsets->begin(), rows.length - 1), evidence.shape());
  const auto rounded = [&, size = size_of(*largest)](double term) {
    return format_number(std::abs(term) < 1e-4 * size ? 0 : term);
  };
  const std::string terms =
      fmt::format("a = {} and b = {}", rounded((even + odd) / 2), rounded((even - odd) / 2));
  found.push_back(
      {fmt::format(
           "{} by a + b·(-1)ⁿ, with {}. Libraries differ in that way when an inverse real transform is "
           "given a spectrum without Hermitian symmetry, for which it is undefined.",
           offsets->size() == 1 ? "{B} differs from {A}"
                                : fmt::format("Each line of {{B}} along axis {} differs from {{A}}", axis),
           offsets->size() == 1 ? terms
                                : terms + " in the worst one, " + format_region(row, evidence.shape())),
       changed_by([rows, offsets](Complex value, Index i) {
         return value - (*offsets)[rows.row_of(i)].at(rows.position(i) % 2);
       })});
}

/// A second inverse over the leading axes makes the first row the sum of all rows.
bool first_row_is_a_sum(const Evidence& evidence, Index rows) {
  const Index n = evidence.shape().back();
  double product = 0;
  double sum_square = 0;
  double found_square = 0;
  for (Index x = 0; x < std::min<Index>(n, 64); ++x) {
    double sum = 0;
    for (Index row = 0; row < rows; ++row)
      sum += evidence.expected[row * n + x].real() / evidence.expected_size.peak;
    const double found = evidence.actual[x].real() / evidence.actual_size.peak;
    product += sum * found;
    sum_square += sum * sum;
    found_square += found * found;
  }
  return product * product > 0.99 * sum_square * found_square;
}

}  // namespace

Hypotheses row_offsets(const Evidence& evidence) {
  Hypotheses found;
  // Of a single transform, the input shows whether this can be the cause, and how much can leak from it.
  const bool has_input = evidence.problem && evidence.problem->transform;
  const double share =
      evidence.relative_error * std::fmin(1, evidence.expected_size.l2 / evidence.actual_size.l2);
  if (!both_real(evidence) || (has_input && share > 4 * non_hermitian_share(*evidence.problem))) return found;
  for (int axis = evidence.expected.rank() - 1; axis >= 0; --axis) {
    if (evidence.axes.empty() || std::ranges::count(evidence.axes, axis) > 0)
      add_row_offsets(evidence, axis, found);
  }
  if (found.empty() || has_sensitive_bins(evidence)) return {};
  for (Hypothesis& hypothesis : has_input ? std::span<Hypothesis>() : found)
    hypothesis.unchecked =
        "The offsets of the lines were not checked. With the input, they are held against the part of it "
        "that is not Hermitian.";
  return found;
}

Hypotheses spectrum_after_inverse(const Evidence& evidence) {
  Hypotheses found;
  if (!evidence.same_shape() || !evidence.expected.is_complex() || !evidence.actual.is_complex())
    return found;
  for (int halved = evidence.expected.rank() - 1; halved >= 0; --halved) {
    for (const Axes& axes : evidence.axes_halved_at(halved)) {
      const Axes others(axes.begin(), axes.end() - 1);
      const TransformSpec first_pass{TransformKind::c2c, Direction::inverse, others,
                                     lengths_along(evidence.shape(), others), Norm::none};
      const double gain = evidence.actual_size.l2 / evidence.expected_size.l2;
      if (others.empty() || !(std::abs(gain / std::sqrt(element_count(first_pass.lengths)) - 1) < 0.02) ||
          real_lengths(evidence, axes).empty())
        continue;
      found.push_back(remade_as(
          evidence,
          fmt::format(
              "{{B}} is the half spectrum in {{A}} transformed back along {}, which is how an inverse real "
              "transform leaves its input.",
              format_axes(others)),
          exact_transform(evidence.expected, first_pass)));
    }
  }
  return found;
}

Hypotheses inverse_run_twice(const Evidence& evidence) {
  Hypotheses found;
  if (!both_real(evidence)) return found;
  for (const Axes& axes : evidence.likely_axes()) {
    const Index n = evidence.shape().back();
    const Index rows = element_count(lengths_along(evidence.shape(), axes)) / n;
    if (axes.size() < 2 || axes.back() != evidence.expected.rank() - 1 || !first_row_is_a_sum(evidence, rows))
      continue;
    const Array again = inverse_dft(forward_dft(evidence.expected, {axes.back()}, Transform::r2c), axes, n);
    found.push_back(remade_as(
        evidence,
        "{B} is the inverse of a spectrum that an earlier inverse real transform had destroyed, by leaving "
        "it transformed over its leading axes.",
        Array::generate(again.shape(), again.type(), [&](Index i) { return again[i].real() * rows; })));
  }
  return found;
}

}  // namespace fftscope::causes
