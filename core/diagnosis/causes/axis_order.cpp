#include <fmt/ranges.h>

#include "core/diagnosis/hypothesis.hpp"

namespace fftscope::causes {

Hypotheses mirrored(const Evidence& evidence) {
  Hypotheses found;
  if (!evidence.same_shape()) return found;
  const Shape& shape = evidence.shape();
  std::vector<Axes> choices = evidence.possible_axes();
  for (const int axis : evidence.axes) {
    if (std::ranges::count(choices, Axes{axis}) == 0) choices.push_back({axis});
  }
  const Shape strides = strides_of(shape);
  for (const Index offset : {0, 1}) {
    for (const Axes& axes : choices) {
      const std::string along = axes.size() == shape.size() ? "" : " along " + format_axes(axes);
      found.push_back(
          {offset == 0
               ? fmt::format(
                     "{{B}} is {{A}} mirrored about index 0{}, as from a transform in the other direction.",
                     along)
               : fmt::format("{{B}} is {{A}} flipped from end to end{}.", along),
           found_at([=](Index i) {
             for (const int axis : axes) {
               const Index position = i / strides[axis] % shape[axis];
               i += (wrapped(-position - offset, shape[axis]) - position) * strides[axis];
             }
             return i;
           })});
    }
  }
  return found;
}

Hypotheses transposed_axes(const Evidence& evidence) {
  constexpr std::size_t most_axes = 5;
  Hypotheses found;
  const Shape shape = squeezed(evidence.shape());
  if (evidence.actual.size() != evidence.expected.size() || shape.size() > most_axes) return found;
  Axes order = all_axes(static_cast<int>(shape.size()));
  while (std::ranges::next_permutation(order).found) {
    const Shape moved = lengths_along(shape, order);
    // A dump often keeps the shape that it was meant to have.
    if (!evidence.same_shape() && squeezed(evidence.actual.shape()) != moved) continue;
    found.push_back({shape.size() == 2 ? "{B} is {A} transposed."
                                       : fmt::format("{{B}} is {{A}} with its axes in the order {}.",
                                                     fmt::join(order, ", ")),
                     found_at(IndexMap::transposing(moved, inverse_order(order)))});
  }
  return found;
}

}  // namespace fftscope::causes
