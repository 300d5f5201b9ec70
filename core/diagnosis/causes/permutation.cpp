#include <bit>

#include "core/array/error.hpp"
#include "core/diagnosis/hypothesis.hpp"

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
  for (Index i = 0; i < array.size(); ++i)
    result.data<double>()[i] = std::sqrt(1 - slant * slant) * array[i].real() + slant * array[i].imag();
  return result;
}

}  // namespace

Hypotheses bit_reversal(const Evidence& evidence) {
  Hypotheses found;
  if (!evidence.same_shape()) return found;
  const Shape& shape = evidence.shape();
  const Shape strides = strides_of(shape);
  for (const Axes& axes : evidence.likely_axes()) {
    if (!std::has_single_bit(static_cast<std::uint64_t>(element_count(lengths_along(shape, axes))))) continue;
    found.push_back({"{B} is {A} in bit-reversed order.", found_at([=](Index i) {
                       for (const int axis : axes) {
                         const Index position = i / strides[axis] % shape[axis];
                         i += (bit_reversed(position, shape[axis]) - position) * strides[axis];
                       }
                       return i;
                     })});
  }
  return found;
}

Hypotheses any_permutation(const Evidence& evidence) {
  if (!evidence.same_sizes() || evidence.expected_size.non_finite + evidence.actual_size.non_finite > 0)
    return {};
  const Index count = evidence.expected.size();
  std::array<Array, 2> sorted{evidence.expected, evidence.actual};
  parallel_for(2, 1, [&](Index side, Index /*end*/) {
    ArrayBuilder values = projected(sorted.at(side));
    throw_if_stopped(evidence.stop);
    std::sort(values.data<double>(), values.data<double>() + count);
    sorted.at(side) = std::move(values).finish({.printed = sorted.at(side).meaning().printed});
  });

  // Two samples of one distribution also come close when sorted: to about 1/√N of their distance.
  double before = 0;
  double after = 0;
  for (Index i = 0; i < count; ++i) {
    before += std::norm((evidence.actual[i] - evidence.expected[i]) / evidence.expected_size.peak);
    after += std::norm((sorted[1][i] - sorted[0][i]) / evidence.expected_size.peak);
  }
  if (after * count > 0.01 * before) return {};
  const Array remade = sorted[0].reshaped(evidence.shape());
  return {{.detail = "{B} holds the values of {A} in another order.",
           .undo = [values = sorted[1]](const View& /*actual*/, Index i) { return values[i]; },
           .remade = remade,
           .limits = Limits{{evidence.shape(), {}},
                            {std::ranges::max(evidence.trusting.each, {}, &Limit::element)
                                 .scaled(std::sqrt(evidence.trusting.each.size()))}}}};
}

}  // namespace fftscope::causes
