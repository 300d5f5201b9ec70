// What must hold of every verdict, on seeded pairs of all kinds.
#include <fmt/format.h>

#include "core/array/spectrum.hpp"
#include "tests/support/conventions.hpp"
#include "tests/support/direct.hpp"
#include "tests/support/drawn_pairs.hpp"

namespace fftscope::test {
namespace {

Comparison judged_pair(const Array& a, const Array& b, const Array& input) {
  return compared(a, b, nothing_stated, {input});
}

TEST(Properties, APowerOfTwoOnAllSidesChangesNoVerdict) {
  Dice dice(1);
  for (int trial = 0; trial < 150; ++trial) {
    const auto [description, a, b, input] = draw_pair(dice);
    // The logarithm or the phase of a larger input is not larger by that factor.
    if (!input.empty() && !a.is_complex()) continue;
    const double factor = std::ldexp(1.0, dice.pick({-40, -16, 1, 16, 40}));
    const Comparison plain = judged_pair(a, b, input);
    const Comparison other =
        judged_pair(scaled(a, factor), scaled(b, factor), input.empty() ? input : scaled(input, factor));
    EXPECT_EQ(other.verdict(), plain.verdict()) << description << ", times " << factor << "\n"
                                                << comparison_text(plain) << comparison_text(other);
    EXPECT_EQ(cause_names(other), cause_names(plain)) << description;
  }
}

TEST(Properties, SwappingTheSidesChangesNoVerdict) {
  Dice dice(2);
  for (int trial = 0; trial < 200; ++trial) {
    const auto [description, a, b, input] = draw_pair(dice);
    const Comparison plain = judged_pair(a, b, input);
    const Comparison swapped = judged_pair(b, a, input);
    EXPECT_EQ(swapped.verdict(), plain.verdict()) << description << "\n"
                                                  << comparison_text(plain) << comparison_text(swapped);
    EXPECT_EQ(swapped.at_fault().size(), plain.at_fault().size()) << description;
    if (plain.at_fault().size() == 1) {
      EXPECT_THAT(swapped.at_fault(), ElementsAre(1 - plain.at_fault().front())) << description;
    }
  }
}

/// Calls `check` with correct results under every convention, some as a half spectrum beside a full one, and
/// with nothing, the input or a reference to judge them by.
void for_correct_pairs(std::uint64_t seed,
                       const std::function<void(Dice&, ArrayRequest, Array& side)>& check) {
  Dice dice(seed);
  for (int trial = 0; trial < 400; ++trial) {
    const DrawnTransform drawn = draw_transform(dice);
    const NumberFormat format = format_of(drawn.input.type().precision);
    TransformSpec other = drawn.spec;
    if (other.kind == TransformKind::r2c && other.packing == Packing::none && other.keep == Keep::complex &&
        other.output_shift == Shift::none && other.input_shift == Shift::none)
      other.kind = TransformKind::c2c;
    ArrayRequest request{
        nothing_stated, {}, {file_run("a", direct_transform(drawn.input, drawn.spec, format))}};
    Array side = direct_transform(drawn.input, other, format);
    if (trial % 3 == 1) request.operands.input = drawn.input;
    if (trial % 3 == 2 && format == float32_format)
      request.reference = {"exact", direct_transform(drawn.input, other, float64_format)};
    SCOPED_TRACE(fmt::format("{}: {}", trial, drawn.description()));
    check(dice, request, side);
  }
}

void expect_no_pass(Dice& dice, ArrayRequest request, const Array& spoilt) {
  request.sides.emplace(dice.coin() ? request.sides.begin() : request.sides.end(), file_run("b", spoilt));
  EnginePool pool;
  const Comparison comparison = run_comparison(pool, request);
  EXPECT_FALSE(passes(comparison.verdict())) << format_shape(spoilt.shape()) << "\n"
                                             << comparison_text(comparison);
}

TEST(Properties, DamagingAnyOneElementNeverLeavesAPass) {
  for_correct_pairs(3, [](Dice& dice, const ArrayRequest& request, const Array& side) {
    const Index place = dice.between(0, side.size() - 1);
    const double damage =
        dice.pick({0.3 * magnitude_of(side).peak, 1e3 * magnitude_of(side).peak, 0.0 + NAN, HUGE_VAL});
    expect_no_pass(dice, request, with_element(side, place, side[place] + damage));
  });
}

TEST(Properties, RemovingAnyPartOfASideNeverLeavesAPass) {
  for_correct_pairs(4, [](Dice& dice, const ArrayRequest& request, const Array& side) {
    const auto axis = static_cast<int>(dice.between(0, side.rank() - 1));
    const Index length = side.shape()[axis];
    Shape shape = side.shape();
    shape[axis] =
        std::max<Index>(1, dice.pick({length - 1, length / 2, length / 2 + 1, dice.between(0, length - 1)}));
    const Array rest = cropped(side, Shape(shape.size(), 0), shape);
    // The half of a real input's spectrum lacks nothing, since the other half mirrors it.
    const auto mirrors = [&](const Axes& axes) {
      return std::ranges::count(axes, axis) > 0 && is_hermitian(side, axes, 1e-5);
    };
    if (shape[axis] == length ||
        (shape[axis] == half_length(length) && std::ranges::any_of(plausible_axes(side.shape()), mirrors)))
      return;
    expect_no_pass(dice, request, rest);
  });
}

TEST(TheRule, ProvesAMismatchAndEarnsAPass) {
  const std::vector<std::string> gap{"A dump is missing."};
  const Limits measured{3, 15, LimitSource::measurement};
  EXPECT_EQ(decide({.are_equal = true}, {}, {}), Verdict::identical);
  EXPECT_EQ(decide({.are_equal = true}, {}, gap), Verdict::inconclusive);
  EXPECT_EQ(decide({.excess = HUGE_VAL}, {}, {}), Verdict::inconclusive);
  EXPECT_EQ(decide({.excess = NAN}, measured, {}), Verdict::inconclusive);
  EXPECT_EQ(decide({.excess = 3}, measured, {}), Verdict::rounding);
  EXPECT_EQ(decide({.excess = 15}, measured, {}), Verdict::inconclusive);
  EXPECT_EQ(decide({.excess = 16}, measured, gap), Verdict::mismatch);
  EXPECT_EQ(decide({.excess = 2, .has_proved_cause = true}, measured, {}), Verdict::mismatch);
  EXPECT_EQ(decide({.are_equal = true, .has_fault = true}, {}, gap), Verdict::mismatch);
}

}  // namespace
}  // namespace fftscope::test
