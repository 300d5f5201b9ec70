#include "core/array/rearrange.hpp"

#include "tests/support/helpers.hpp"

namespace fftscope::test {
namespace {

TEST(Rearrange, TransposesInEveryOrderWhateverTheTilesLeaveOver) {
  for (const Shape& shape : {Shape{33, 70}, {1, 65}, {3, 700, 41}, {35, 1, 2, 37}, {2, 3, 4, 5}}) {
    const Array numbered = Array::generate(shape, float32, [](Index i) { return 1.0 * i; });
    const Shape strides = strides_of(shape);
    Axes order = all_axes(numbered.rank());
    do {
      const Array expected = Array::generate(lengths_along(shape, order), float32, [&](Index i) {
        const Shape at = unravel(i, lengths_along(shape, order));
        double number = 0;
        for (std::size_t axis = 0; axis < at.size(); ++axis) number += 1.0 * at[axis] * strides[order[axis]];
        return number;
      });
      EXPECT_TRUE(same_bits(expected, transposed(numbered, order))) << format_shape(shape);
    } while (std::ranges::next_permutation(order).found);
  }
}

}  // namespace
}  // namespace fftscope::test
