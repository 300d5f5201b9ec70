#include "tests/support/conventions.hpp"

#include "core/run/options.hpp"
#include "core/run/single_transform.hpp"
#include "tests/support/comparisons.hpp"
#include "tests/support/direct.hpp"

namespace fftscope::test {
namespace {

using enum TransformKind;

/// Some of the axes, with any of them last.
Axes draw_axes(Dice& dice, int rank) {
  Axes axes = all_axes(rank);
  for (Index dropped = dice.between(0, rank - 1); dropped > 0; --dropped)
    axes.erase(axes.begin() + dice.between(0, std::ssize(axes) - 1));
  if (dice.between(0, 2) == 0) std::swap(axes.back(), axes[dice.between(0, std::ssize(axes) - 1)]);
  return axes;
}

void draw_fourier_conventions(Dice& dice, TransformSpec& spec, bool is_resized) {
  const auto any_shift = [&] {
    return dice.pick({Shift::none, Shift::none, Shift::fftshift, Shift::ifftshift});
  };
  if (dice.coin()) {
    spec.input_shift = is_resized ? Shift::none : any_shift();
    spec.output_shift = any_shift();
  }
  if (spec.kind == c2r) return;
  spec.keep = dice.pick({Keep::complex, Keep::complex, Keep::complex, Keep::complex, Keep::magnitude,
                         Keep::power, Keep::phase, Keep::real});
  if (spec.kind == r2c && spec.direction == Direction::forward && spec.axes.size() == 1 &&
      spec.keep == Keep::complex) {
    spec.packing = dice.pick({Packing::none, Packing::halfcomplex, Packing::fftpack,
                              spec.lengths[0] % 2 == 0 ? Packing::nyquist_in_zero : Packing::none});
  }
}

}  // namespace

std::string DrawnTransform::description() const {
  const Experiment experiment = completed_by({.operation = Operation::unknown}, spec, input.shape());
  return format_shape(input.shape()) + " " + input.type().name() + " " +
         format_options(options_of(experiment));
}

DrawnTransform draw_transform(Dice& dice) {
  const Index rank = dice.pick({1, 1, 1, 2, 2, 2, 2, 3});
  const Shape shape =
      rank == 1 ? dice.shape(1, 40, 100) : (rank == 2 ? dice.shape(2, 8, 18) : dice.shape(3, 4, 7));
  TransformSpec spec{.kind = dice.between(0, 3) > 0
                                 ? dice.pick({c2c, c2c, r2c, r2c, c2r})
                                 : dice.pick({dct1, dct2, dct3, dct4, dst1, dst2, dst3, dst4}),
                     .direction = dice.pick({Direction::forward, Direction::inverse}),
                     .axes = draw_axes(dice, static_cast<int>(rank)),
                     .norm = dice.pick({Norm::backward, Norm::ortho, Norm::forward, Norm::none})};
  const ElementType type{dice.between(0, 4) == 0 ? Precision::f64 : Precision::f32,
                         spec.kind == c2c && dice.between(0, 3) > 0 ? Field::complex : Field::real};
  const Index seed = dice.between(1, 1'000'000);
  Array input = dice.coin() ? noise(shape, type, seed) : photograph(shape, type, seed);
  spec.lengths = lengths_along(shape, spec.axes);
  if (spec.kind == c2r)
    input = direct_transform(input, {r2c, Direction::forward, spec.axes, spec.lengths},
                             format_of(type.precision));
  const bool is_resized = spec.kind != c2r && dice.between(0, 4) == 0;
  for (Index& length : spec.lengths)
    length = is_resized ? dice.between(std::max<Index>(4, length / 2), 3 * length / 2) : length;
  if (spec.is_fourier()) draw_fourier_conventions(dice, spec, is_resized);
  if (spec.norm == Norm::ortho) {
    const std::vector<Orthogonalize> ways = ways_to_orthogonalize(spec.kind, spec.norm);
    spec.orthogonalize = ways[dice.between(0, std::ssize(ways) - 1)];
  }
  return {input.with_metadata({}), spec};
}

}  // namespace fftscope::test
