#include <fmt/format.h>

#include "core/diagnosis/recompute.hpp"

/// What a C2R transform does when its input is not what it needs.
namespace fftscope::causes {
namespace {

bool both_real(const Evidence& evidence) {
  return evidence.same_shape() && !evidence.expected.is_complex() && !evidence.actual.is_complex();
}

/// The mean error at the even and at the odd positions of a row. An odd length has no Nyquist bin, so they
/// are equal.
std::array<double, 2> row_offsets(const Evidence& evidence, Index row) {
  const Index n = evidence.shape().back();
  std::array<double, 2> sums{};
  for (Index x = 0; x < n; ++x)
    sums.at(x % 2) += (evidence.actual[row * n + x] - evidence.expected[row * n + x]).real();
  if (n % 2 == 1) sums.fill((sums[0] + sums[1]) / 2);
  return {2 * sums[0] / n, 2 * sums[1] / n};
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

Hypotheses non_hermitian(const Evidence& evidence) {
  constexpr Index shortest_row = 4;
  const Index n = evidence.shape().back();
  if (!both_real(evidence) || n < shortest_row) return {};
  // Rows that are themselves that plain would fit whatever had happened to them.
  const auto varies = [&](Index i) {
    return i % n >= 2 &&
           modulus(evidence.expected[i] - evidence.expected[i - 2]) > 8 * evidence.strict.of(i).element;
  };
  if (std::ranges::none_of(evidence.sample, varies)) return {};
  auto offsets = std::make_shared<std::vector<std::array<double, 2>>>(evidence.expected.size() / n);
  parallel_for(std::ssize(*offsets), grain_for(n), [&](Index begin, Index end) {
    for (Index row = begin; row < end; ++row) (*offsets)[row] = row_offsets(evidence, row);
  });
  const auto [even, odd] = (*offsets)[evidence.sample.front() / n];
  return {
      {fmt::format("Each row of {{B}} is off by a + b·(-1)ⁿ (a = {} and b = {} in the worst), as when a C2R "
                   "transform gets a spectrum without Hermitian symmetry.",
                   format_number((even + odd) / 2), format_number((even - odd) / 2)),
       changed_by([n, offsets](Complex value, Index i) { return value - (*offsets)[i / n].at(i % n % 2); })}};
}

Hypotheses input_overwritten(const Evidence& evidence) {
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
        "{B} is from a spectrum that an earlier C2R transform had destroyed, by leaving it transformed over "
        "its leading axes.",
        Array::generate(again.shape(), again.type(), [&](Index i) { return again[i].real() * rows; })));
  }
  return found;
}

}  // namespace fftscope::causes
