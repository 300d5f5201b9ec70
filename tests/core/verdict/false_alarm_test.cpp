#include <fmt/format.h>

#include <numbers>

#include "core/run/kernels.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {
namespace {

Shape varied_sizes(Dice& dice) {
  switch (dice.between(0, 5)) {
    case 0: return {dice.between(1, 600)};
    case 1: return {dice.pick<Index>({1009, 2018, 2039, 4096, 4099, 5040, 8191, 10007, 16256})};
    case 2: return dice.shape(2, 1, 70);
    case 3: return {dice.pick<Index>({8, 64, 67, 131}), dice.pick<Index>({16, 48, 127, 163})};
    case 4: return dice.shape(2, 20, 40);
    default: return dice.shape(3, 2, 18);
  }
}

Array varied_input(Dice& dice, const Shape& shape, ElementType type) {
  Array random = noise(shape, type, dice.between(1, 1000));
  const double huge = type.precision == Precision::f32 ? 1e20 : 1e200;
  switch (dice.between(0, 9)) {
    case 0: return mapped(random, [](Complex value, Index /*i*/) { return value + 1000.0; });
    case 1: return make_pattern(Pattern::ones, shape, type);
    case 2: return make_pattern(Pattern::impulse, shape, type);
    case 3:
      return mapped(random, [&](Complex /*value*/, Index i) {
        return std::polar(1.0, 6 * std::numbers::pi * i / shape.back());
      });
    case 4: return photograph(shape, type);
    case 5: return make_pattern(Pattern::zone_plate, shape, type);
    case 6: return mapped(random, [&](Complex value, Index /*i*/) { return value * huge; });
    case 7: return mapped(random, [&](Complex value, Index /*i*/) { return value / huge; });
    case 8: return mapped(random, [](Complex value, Index /*i*/) { return std::exp(3 * value.real()); });
    default: return random;
  }
}

ArrayRequest varied_request(Dice& dice, const std::string& engine) {
  Shape shape = varied_sizes(dice);
  const auto rank = static_cast<int>(shape.size());
  if (dice.between(0, 5) == 0) shape.insert(shape.begin(), 3);
  Experiment experiment{
      .operation = dice.pick({Operation::convolve, Operation::convolve, Operation::convolve, Operation::fft,
                              Operation::ifft, Operation::roundtrip}),
      .kernel = dice.pick({"gaussian:1", "box:4", "disk:2", "sobel-x", "laplacian", "motion:5,30", "delta",
                           "lowpass:0.2", "highpass:0.1", "poisson"}),
      .axes = last_axes(static_cast<int>(shape.size()), rank),
      .placement = dice.pick({Placement::in_place, Placement::out_of_place})};
  if (NamedKernel::parse(experiment.kernel)->domain() == Domain::space)
    experiment.mode = dice.pick({Mode::circular, Mode::circular, Mode::same, Mode::full});
  if (experiment.operation != Operation::fft && dice.between(0, 7) == 0) {
    experiment.edits = {
        {.kind = dice.pick({Edit::Kind::highpass, Edit::Kind::noise, Edit::Kind::hann}), .amount = 0.2}};
  }
  return {experiment,
          {varied_input(dice, shape, dice.pick({float32, float32, complex64, float64, complex128}))},
          {engine, "reference"}};
}

class FalseAlarms : public testing::TestWithParam<std::string> {};

TEST_P(FalseAlarms, NoneInTwoThousandCombinations) {
  if (const std::string reason = unavailable(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
  EnginePool pool;
  Dice dice(2026);
  double nearest = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const ArrayRequest request = varied_request(dice, GetParam());
    const Comparison comparison = run_comparison(pool, request);
    ASSERT_EQ(comparison.error(), "");
    EXPECT_TRUE(passes(comparison.verdict()))
        << "trial " << trial << ", " << format_shape(request.operands.input.shape())
        << experiment_to_json(request.experiment) << comparison_text(comparison);
    for (const StageResult& stage : comparison.stages)
      nearest = std::max(nearest, stage.sides.front().assessment.value_or(Assessment()).excess);
  }
  fmt::print("{}: the largest error is {:.2f} of its limit\n", GetParam(), nearest);
}

INSTANTIATE_TEST_SUITE_P(Engines, FalseAlarms, testing::Values("fftw", "cuda:0"));

void expect_caught(Dice& dice, const Experiment& experiment, const Array& input) {
  const Array right = computed(experiment, {input});
  const Index at = dice.between(0, right.size() - 1);
  const Array spoilt = with_element(right, at, right[at] + 1e-5 * magnitude_of(right).peak);
  const Comparison comparison = compared(right, spoilt, experiment, {input});
  EXPECT_EQ(comparison.verdict(), Verdict::mismatch)
      << format_shape(input.shape()) << experiment.kernel << comparison_text(comparison);
  EXPECT_THAT(comparison.at_fault(), ElementsAre(1));
}

TEST(Sensitivity, OneBinOffByAHundredThousandthOfThePeakIsCaught) {
  Dice dice(5);
  for (int trial = 0; trial < 120; ++trial) {
    const Shape shape = varied_sizes(dice);
    const ElementType type = dice.pick({float32, complex64});
    expect_caught(dice, {.operation = Operation::fft, .axes = all_axes(static_cast<int>(shape.size()))},
                  dice.coin() ? noise(shape, type, trial) : photograph(shape, type));
  }
}

TEST(Sensitivity, OnePixelOfASmoothedImageIsCaught) {
  Dice dice(6);
  for (int trial = 0; trial < 120; ++trial) {
    const Shape shape{dice.pick<Index>({32, 45, 64, 100}), dice.pick<Index>({30, 49, 96, 128})};
    const Experiment experiment{.kernel = dice.pick({"gaussian:1", "gaussian:3", "box:5", "disk:4"}),
                                .mode = dice.pick({Mode::circular, Mode::same})};
    expect_caught(dice, experiment, dice.coin() ? noise(shape, float32, trial) : photograph(shape));
  }
}

}  // namespace
}  // namespace fftscope::test
