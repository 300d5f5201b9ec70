#include <bit>
#include <set>

#include "core/array/error.hpp"
#include "core/diagnosis/hypothesis.hpp"
#include "core/verdict/difference.hpp"

namespace fftscope::causes {
namespace {

Index bit_reversed(Index position, Index length) {
  Index result = 0;
  for (; length > 1; length /= 2, position /= 2) result = 2 * result + position % 2;
  return result;
}

/// Sorting complex values by one part would pair the wrong ones where that part nearly ties. Their
/// projections on a line in no special direction agree only if the values do.
ArrayBuilder projected(const Array& array) {
  ArrayBuilder result({array.size()}, float64);
  const double slant = array.is_complex() ? 0.6 : 0;
  array.visit([&](auto values) {
    std::ranges::transform(values, result.data<double>(), [&](auto value) {
      return std::sqrt(1 - slant * slant) * std::real(value) + slant * std::imag(value);
    });
  });
  return result;
}

bool has_few_values(const Evidence& evidence) {
  std::set<double> values;
  for (const Index i : evidence.sample)
    values.insert(modulus(evidence.expected[i]) + evidence.expected[i].real() / 2);
  return !evidence.bounds_are_certain() && values.size() <= 8 && !evidence.sensitive_values().empty();
}

}  // namespace

Hypotheses bit_reversal(const Evidence& evidence) {
  Hypotheses found;
  if (!evidence.same_shape()) return found;
  const Shape& shape = evidence.shape();
  const Shape strides = strides_of(shape);
  for (const Axes& axes : evidence.possible_axes()) {
    if (!std::has_single_bit(static_cast<std::uint64_t>(element_count(lengths_along(shape, axes))))) continue;
    found.push_back({"{B} is {A} in bit-reversed order.", found_at([=](Index i) {
                       for (const int axis : axes) {
                         const Index position = i / strides[axis] % shape[axis];
                         i += (bit_reversed(position, shape[axis]) - position) * strides[axis];
                       }
                       return i;
                     })});
    found.back().advice = "Add the bit-reversal pass that a radix-2 FFT needs, or remove a second one.";
  }
  return found;
}

Hypotheses any_permutation(const Evidence& evidence) {
  if (!evidence.same_sizes() || evidence.expected_size.non_finite + evidence.actual_size.non_finite > 0)
    return {};
  // Two masks with equally many ones are permutations of each other.
  if (has_few_values(evidence)) return {};
  const Index count = evidence.expected.size();
  const bool printed = evidence.expected.metadata().printed || evidence.actual.metadata().printed;
  const Complex sum = sum_of(evidence.expected);
  if (!printed &&
      modulus(sum_of(evidence.actual) - sum) > 1e-2 * evidence.expected_size.l2 + 1e-4 * modulus(sum))
    return {};
  std::array<Array, 2> sorted{evidence.expected, evidence.actual};
  parallel_for(2, 1, [&](Index side, Index /*end*/) {
    ArrayBuilder values = projected(sorted.at(side));
    throw_if_stopped(evidence.stop);
    std::sort(values.data<double>(), values.data<double>() + count);
    sorted.at(side) = std::move(values).finish({.printed = sorted.at(side).metadata().printed});
  });

  // Two samples of one distribution also come close when sorted: to about 1/√N of their distance.
  const auto distance = [&](const Array& a, const Array& b) {
    return measure_differences(a, b.reshaped(a.shape()), {a.shape(), {}}).total.error.l2;
  };
  if (distance(sorted[0], sorted[1]) * std::sqrt(count) > 0.1 * distance(evidence.expected, evidence.actual))
    return {};
  const Array remade = sorted[0].reshaped(evidence.shape());
  return {{.detail = "{B} holds the values of {A} in another order.",
           .undo = [values = sorted[1]](const View& /*actual*/, Index i) { return values[i]; },
           .remade = remade,
           .bounds = ErrorBounds{{evidence.shape(), {}},
                                 {std::ranges::max(evidence.expected_bounds.each, {}, &ErrorBound::element)
                                      .scaled(std::sqrt(evidence.expected_bounds.each.size()))}}}};
}

}  // namespace fftscope::causes
