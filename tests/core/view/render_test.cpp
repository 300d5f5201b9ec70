#include "core/array/spectrum.hpp"
#include "core/view/render/profiles.hpp"
#include "core/view/render/scene.hpp"
#include "tests/support/helpers.hpp"

namespace fftscope::test {
namespace {

TEST(Frames, ShowAHalfSpectrumWholeAndCentred) {
  for (const auto& [shape, axes] : {std::pair(Shape{6, 8}, Axes{0, 1}),
                                    {{5, 7}, {0, 1}},
                                    {{3, 4, 5}, {0, 1, 2}},
                                    {{6, 5}, {1, 0}},
                                    {{6, 5}, {0}},
                                    {{9}, {0}}}) {
    const Array input = noise(shape, float64);
    const Array half =
        computed({.operation = Operation::fft, .axes = axes}, {input})
            .with_metadata(
                {.domain = Domain::frequency, .transformed = axes, .full_length = shape[axes.back()]});
    Shape shift(shape.size(), 0);
    for (const int axis : axes) shift[axis] = shape[axis] / 2;
    const Array wanted = rolled(
        computed({.operation = Operation::fft, .axes = axes, .transform = Transform::c2c}, {input}), shift);
    const Frame frame(half);
    ASSERT_EQ(frame.shape(), shape);
    std::vector<double> re(frame.width());
    std::vector<double> im(frame.width());
    for (Index first = 0; first < wanted.size(); first += frame.width()) {
      frame.read_row(half, unravel(first, shape), frame.width(), 1, re.data(), im.data());
      for (Index x = 0; x < frame.width(); ++x)
        EXPECT_LT(std::abs(Complex(re[x], im[x]) - wanted[first + x]), 1e-12);
    }
    for (Index i = 0; i < half.size(); ++i) EXPECT_EQ(frame.element_at(frame.position_of(i)).flat, i);
  }
}

TEST(Rasters, KeepOneBadPixelAtEveryZoom) {
  Dice dice(3);
  for (int trial = 0; trial < 60; ++trial) {
    const Shape shape =
        dice.coin() ? dice.shape(2, 200, 500) : Shape{dice.between(2, 20), dice.between(2000, 5000)};
    const Array a = make_pattern(Pattern::ones, shape);
    const Index at = dice.pick({Index{0}, a.size() - 1, dice.between(0, a.size() - 1)});
    const bool is_nan = dice.coin();
    const Column column =
        build_columns({a, with_element(a, at, is_nan ? NAN : 2)}, {Component::magnitude}, {}).front();
    const Mapping fitted({}, shape[0], shape[1], dice.between(20, 300), dice.between(20, 300));
    EXPECT_THAT(rasterize(column.difference, column.errors.ramp(), fitted).pixels,
                Contains(is_nan ? non_finite_colour : palette_of(ColourMap::magma).back()))
        << trial;
  }
}

TEST(Mappings, ZoomKeepsTheSampleUnderThePointer) {
  const Mapping before({0.5, 0.5, 2}, 300, 400, 200, 150);
  const Mapping after(before.zoomed(3, 60, 40), 300, 400, 200, 150);
  EXPECT_NEAR(after.x.sample(60), before.x.sample(60), 1e-9);
  EXPECT_NEAR(after.y.sample(40), before.y.sample(40), 1e-9);
  EXPECT_DOUBLE_EQ(after.x.scale, 3);
  EXPECT_DOUBLE_EQ(Mapping(after.panned(1e6, 0), 300, 400, 200, 150).x.start, 0);
}

TEST(Columns, HoldEachComponentAndKindOfDifference) {
  const Subject subject{array_of({2, 2}, {{3, 4}, 1, 1, 1}, complex64),
                        array_of({2, 2}, {{3, 3}, 1, 1, 1}, complex64), [](Index /*i*/) { return 0.5; }};
  const auto columns = build_columns(subject, components_worth_showing(subject, {}), {});
  ASSERT_EQ(columns.size(), 4);
  EXPECT_EQ(columns[2].a[0].at(0, 0), 5);
  EXPECT_NEAR(columns[3].a[0].at(0, 0), std::atan2(4, 3), 1e-4);
  for (const auto& [mode, value] : {std::pair(DifferenceMode::signed_value, -1.0),
                                    {DifferenceMode::absolute, 1},
                                    {DifferenceMode::relative, 0.2},
                                    {DifferenceMode::limit, 2}}) {
    EXPECT_NEAR(
        build_columns(subject, {Component::imaginary}, {.difference = mode})[0].difference[0].at(0, 0), value,
        1e-6);
  }
  EXPECT_THAT(components_worth_showing({noise({4, 4}, float32)}, {}), ElementsAre(Component::real));
}

TEST(Columns, CombineCoilsAndScaleHugeDoubles) {
  const Array coils =
      mapped(noise({2, 4, 4}, complex128), [](Complex /*value*/, Index i) { return i < 16 ? 3e200 : 4e200; });
  const Column column =
      build_columns({coils.with_metadata({.roles = {AxisRole::coil, AxisRole::none, AxisRole::none}})},
                    {Component::magnitude}, {})
          .front();
  EXPECT_NEAR(column.a[0].at(1, 1) * column.values.unit / 5e200, 1, 1e-6);
}

TEST(Profiles, DescribeARegionAndARow) {
  const Column column =
      build_columns({array_of({2, 3}, {1, 2, 9, 3, 4, NAN}, float32)}, {Component::real}, {}).front();
  const RegionStatistics statistics = region_statistics(column.a[0], {0, 0, 2, 2});
  EXPECT_DOUBLE_EQ(statistics.mean, 2.5);
  EXPECT_DOUBLE_EQ(statistics.deviation, std::sqrt(1.25));
  EXPECT_EQ(region_statistics(column.a[0], {0, 0, 2, 3}).count, 5);
  EXPECT_THAT(column_profile(column.a[0], 1).y, ElementsAre(2, 4));
}

}  // namespace
}  // namespace fftscope::test
