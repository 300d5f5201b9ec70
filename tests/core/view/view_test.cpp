#include <numbers>

#include "core/array/apparent_axes.hpp"
#include "core/array/statistics.hpp"
#include "core/view/first_view.hpp"
#include "core/view/picture.hpp"
#include "core/view/search.hpp"
#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

Array transformed(const Array& array, const Axes& axes, Operation operation = Operation::fft,
                  bool centered = true) {
  return computed({.operation = operation, .axes = axes, .centered = centered, .transform = Transform::c2c},
                  {array});
}

/// Slices by coils by rows by columns, in image space.
Array coil_images(Index slices, Index coils, Index side) {
  const Array head = make_pattern(Pattern::phantom, {side, side});
  return Array::generate({slices, coils, side, side}, complex64, [&](Index i) {
    const Shape at = unravel(i, {slices, coils, side, side});
    return head[i % head.size()] *
           std::polar(1 + 0.1 * at[0] + std::sin(at[1] + 2.0 * at[3] / side) / 2, 2.0 * at[1]);
  });
}

Picture picture(const Array& array, const ViewSpec& spec, VolumeKind kind = VolumeKind::stored) {
  return pictures_of(array, spec, volumes_of(array, spec), kind).front();
}

/// One value of a view, straight from the definitions.
Complex direct_value(const Array& array, const ViewSpec& spec, Shape position, Axes reduced) {
  if (reduced.empty()) return array[ravel(position, array.shape())];
  const int axis = reduced.back();
  reduced.pop_back();
  const Index length = array.shape()[axis];
  Complex sum;
  double squares = 0;
  double largest = 0;
  for (position[axis] = 0; position[axis] < length; ++position[axis]) {
    const Complex value = direct_value(array, spec, position, reduced);
    sum += value;
    squares += std::norm(value);
    largest = std::max(largest, std::abs(value));
  }
  const std::array<Complex, 4> results{sum, sum / (1.0 * length), std::sqrt(squares), largest};
  return results.at(static_cast<int>(spec.axes[axis].use) - static_cast<int>(AxisUse::sum));
}

TEST(View, EveryPictureIsTheTransformSlicedAndReduced) {
  Dice dice(14);
  for (int trial = 0; trial < 300; ++trial) {
    Shape shape(dice.between(1, 5));
    for (Index& length : shape) length = dice.between(2, 6);
    const Array array = noise(shape, complex128, trial);
    ViewSpec spec = first_view(array, false).spec;
    spec.domain = dice.pick({Domain::space, Domain::frequency});
    spec.centered = dice.coin();
    for (const int axis : all_axes(array.rank())) {
      spec.assign(axis,
                  dice.pick({AxisUse::horizontal, AxisUse::vertical, AxisUse::slider, AxisUse::montage,
                             AxisUse::sum, AxisUse::mean, AxisUse::root_sum_of_squares, AxisUse::maximum}),
                  shape);
      spec.axes[axis].position = dice.between(0, shape[axis] - 1);
      spec.axes[axis].flipped = dice.coin();
      spec.axes[axis].fourier = dice.coin() && spec.fourier_axes().size() < 3;
    }
    const Axes axes = spec.fourier_axes();
    Array expected = array;
    if (!axes.empty())
      expected = transformed(array, axes, spec.domain == Domain::space ? Operation::fft : Operation::ifft,
                             spec.centered);
    Shape half(shape.size());
    for (const int axis : axes)
      half[axis] = !spec.centered && spec.domain == Domain::space ? shape[axis] / 2 : 0;
    expected = rolled(expected, half);
    Axes reduced = all_axes(array.rank());
    std::erase_if(reduced, [&](int axis) { return !reduces(spec.axes[axis].use); });
    std::ranges::stable_sort(
        reduced, {}, [&](int axis) { return std::pair(spec.axes[axis].fourier, spec.axes[axis].use); });

    const auto [values, map] =
        picture(array, spec, axes.empty() ? VolumeKind::stored : VolumeKind::transformed);
    const Index width = values.shape().back();
    for (Index i = 0; i < values.size(); ++i) {
      const auto position = map.position_at(i / width, i % width);
      ASSERT_LT(std::abs(values[i] - (position ? direct_value(expected, spec, *position, reduced) : 0)), 1e-9)
          << trial;
      ASSERT_TRUE(!position || map.place_of(*position) == std::pair(i / width, i % width)) << trial;
    }
  }
}

TEST(View, GuessesKspaceAndCoilsWhereverTheyAreAndWhateverTheSpike) {
  const Array kspace = with_element(transformed(coil_images(10, 12, 48), {2, 3}), 1234, 1e9);
  for (const Axes& order : {Axes{0, 1, 2, 3}, Axes{2, 3, 1, 0}, Axes{1, 2, 3, 0}}) {
    const FirstView first = first_view(transposed(kspace, order));
    const Axes place = inverse_order(order);
    EXPECT_TRUE(first.guessed_kspace);
    EXPECT_THAT(first.spec.fourier_axes(), ElementsAre(place[2], place[3]));
    EXPECT_EQ(first.guessed_axis, place[1]);
    EXPECT_EQ(first.spec.axis_used(AxisUse::root_sum_of_squares), place[1]);
  }
  EXPECT_FALSE(
      apparent_kspace(transformed(coil_images(1, 1, 48), {2, 3}, Operation::fft, false)).value().centered);
  EXPECT_FALSE(apparent_kspace(coil_images(10, 12, 48)));
  EXPECT_FALSE(apparent_kspace(with_element(noise({48, 48}), 24 * 48 + 24, 1e9)));
}

TEST(View, FindsASpikeAndErasesItThereAlone) {
  const Array clean = transformed(coil_images(3, 4, 64), {2, 3});
  const Index flat = ravel({2, 1, 50, 9}, clean.shape());
  const Array spiked = with_element(with_element(clean, flat, 400), 5, NAN);
  ViewSpec spec = first_view(spiked).spec;
  EXPECT_THAT(find_outliers(clean, spec), testing::IsEmpty());
  EXPECT_THAT(find_outliers(spiked, spec), ElementsAre(testing::Field(&Outlier::flat, flat)));
  EXPECT_EQ(find_non_finite(spiked, flat), 5);
  EXPECT_FALSE(find_non_finite(clean, -1));
  EXPECT_EQ(find_maximum(array_of({4}, {-9, NAN, 2, 1})), 2);

  spec.edits = {
      {.kind = Edit::Kind::erase, .amount = 0.001, .points = {{18 / 64.0, -23 / 64.0}}, .within = {2, 1}}};
  for (const AxisUse use : {AxisUse::slider, AxisUse::montage, AxisUse::root_sum_of_squares}) {
    spec.assign(1, use, clean.shape());
    spec.axes[0].position = 2;
    spec.axes[1].position = 1;
    const Array mended = edited_array(spiked, spec);
    EXPECT_TRUE(same_bits(mended, with_element(spiked, flat, 0)));
    ViewSpec plain = spec;
    plain.edits.clear();
    EXPECT_TRUE(same_bits(picture(spiked, spec, VolumeKind::transformed).values,
                          picture(mended, plain, VolumeKind::transformed).values));
  }
}

TEST(View, ConjugateSynthesisRestoresWhatZeroFillingBlurs) {
  const Array image = make_pattern(Pattern::phantom, {63, 63});
  const Array kspace =
      transformed(mapped(converted(image, complex64),
                         [](Complex value, Index /*i*/) { return value * std::polar(1.0, 1.0); }),
                  {0, 1});
  ViewSpec spec = first_view(kspace).spec;
  spec.edits = {{Edit::Kind::partial_fourier, 0.6}};
  const auto error = [&](VolumeKind kind) {
    return relative_error(image, mapped(picture(kspace, spec, kind).values,
                                        [](Complex value, Index /*i*/) { return std::abs(value); }));
  };
  EXPECT_GT(error(VolumeKind::transformed), 0.2);
  EXPECT_LT(error(VolumeKind::synthesized), 1e-5);
}

TEST(View, ZeroFillingInterpolatesAndHalvesTheSpacing) {
  const Array image = described(noise({6, 8}), {{6, "y", {}, 2, "mm"}, {8, "x", {}, 1, "mm"}});
  ViewSpec spec = first_view(image).spec;
  for (AxisChoice& axis : spec.axes) axis.fourier = true;
  spec.zero_filling = 2;
  const auto [values, map] = picture(image, spec);
  for (Index i = 0; i < image.size(); ++i)
    EXPECT_LT(std::abs(values[i / 8 * 32 + i % 8 * 2] - image[i]), 1e-5);
  EXPECT_EQ(map.columns.label.spacing, 0.5);
  EXPECT_EQ(map.aspect(), 2);
  EXPECT_EQ(picture(image, spec, VolumeKind::transformed).map.columns.label,
            (AxisLabel{"kx", 0.125, "1/mm"}));
}

TEST(View, TimeInKspaceIsTransformedForwards) {
  const Array waves = Array::generate(
      {8, 4}, complex64, [](Index i) { return std::polar(1.0, std::numbers::pi / 4 * (i / 4 % 8)); });
  ViewSpec spec{{{.use = AxisUse::vertical, .fourier = true, .role = AxisRole::time},
                 {.use = AxisUse::horizontal, .fourier = true, .letter = "x"}},
                Domain::frequency};
  const Array values = picture(waves, spec, VolumeKind::transformed).values;
  EXPECT_EQ(unravel(peak_index(values), values.shape()), (Shape{5, 2}));
  EXPECT_NEAR(magnitude_of(values).peak, 8, 1e-5);
}

TEST(View, RotatesClockwise) {
  ViewSpec spec = first_view(ramp({2, 3})).spec;
  spec.rotate_clockwise();
  EXPECT_THAT(values_of(picture(ramp({2, 3}), spec).values), ElementsAre(3.0, 0.0, 4.0, 1.0, 5.0, 2.0));
}

TEST(View, AScanFillsKspaceInItsOrder) {
  const auto is_filled = [](FillOrder order, double progress, Index row, Index column) {
    return acquisition_factor({order, progress}, 16, 16)[16 * row + column] == 1.0;
  };
  EXPECT_TRUE(is_filled(FillOrder::linear, 1.3 / 16, 1, 0) && !is_filled(FillOrder::linear, 1.3 / 16, 1, 15));
  EXPECT_TRUE(is_filled(FillOrder::epi, 1.3 / 16, 1, 15) && !is_filled(FillOrder::epi, 1.3 / 16, 1, 0));
  EXPECT_TRUE(is_filled(FillOrder::centric, 0.2, 7, 0) && !is_filled(FillOrder::centric, 0.2, 0, 8));
  EXPECT_TRUE(is_filled(FillOrder::radial, 0.04, 8, 0) && !is_filled(FillOrder::radial, 0.04, 0, 8));
  EXPECT_TRUE(is_filled(FillOrder::spiral, 0.5, 10, 9) && !is_filled(FillOrder::spiral, 0.5, 8, 14));
  // Just before the end, at which everything counts as filled.
  for (const FillOrder order : {FillOrder::linear, FillOrder::centric, FillOrder::epi})
    EXPECT_GE(sum_of(acquisition_factor({order, 0.9999}, 15, 16)).real(), 239);
  for (const FillOrder order : {FillOrder::radial, FillOrder::spiral}) {
    for (Index i = 0; i < 64; ++i) EXPECT_TRUE(is_filled(order, 0.9999, 4 + i / 8, 4 + i % 8)) << i;
  }
}

TEST(View, MotionMakesGhostsAlongTheLines) {
  const Array dot =
      with_element(Array::generate({64, 64}, float32, [](Index /*i*/) { return 0; }), 32 * 64 + 20, 1);
  ViewSpec spec = first_view(dot).spec;
  for (AxisChoice& axis : spec.axes) axis.fourier = true;
  spec.acquisition.motion = 0.02;
  const Array image = picture(dot, spec).values;
  EXPECT_GT(magnitude_of(cropped(image, {38, 20}, {5, 1})).peak, 0.1);
  EXPECT_LT(magnitude_of(cropped(image, {0, 21}, {64, 43})).peak, 1e-5);
}

TEST(View, RefusesAViewOfAnotherArray) {
  EXPECT_THAT(error_of([] {
                volumes_of(ramp({2, 3, 4}), first_view(ramp({2, 3})).spec);
              }),
              HasSubstr("for one with 2 axes"));
}

TEST(Edits, ChangeOnlyTheMembersThatTheyName) {
  const Array input = noise({2, 3, 8, 8});
  const Experiment experiment{
      .operation = Operation::roundtrip,
      .edits = {
          {.kind = Edit::Kind::spike, .amount = 1, .points = {{0.25, 0}}, .within = {1, Edit::everywhere}},
          {.kind = Edit::Kind::lowpass, .amount = 0.1, .within = {Edit::everywhere, 2}}}};
  const Array output = computed(experiment, {input});
  for (Index member = 0; member < 6; ++member) {
    const auto part = [&](const Array& array) {
      return cropped(array, {member / 3, member % 3, 0, 0}, {1, 1, 8, 8});
    };
    EXPECT_EQ(relative_error(part(input), part(output)) < 1e-5, member < 2) << member;
  }
  EXPECT_EQ(experiment_from_json(experiment_to_json(experiment)), experiment);
  EXPECT_THAT(error_of([&] {
                computed(experiment, {noise({8, 8})});
              }),
              HasSubstr("a position within each axis"));
}

}  // namespace
}  // namespace fftscope::test
