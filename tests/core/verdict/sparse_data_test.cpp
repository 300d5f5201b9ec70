/// Tones, masks and tables, on which a wrong reading or a wrong cause can fit by chance.
#include "core/array/random.hpp"
#include "core/diagnosis/recompute.hpp"
#include "core/report/wording.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {
namespace {

Array of_index(const Shape& shape, ElementType type, const std::function<double(Index)>& value) {
  return Array::generate(shape, type, [&](Index i) { return Complex(value(i)); });
}

Comparison beside(const Array& reference, const std::vector<Array>& results, double tolerance = 0) {
  ArrayRequest request{.experiment = nothing_stated, .reference = {"exact", reference}};
  request.experiment.tolerance = tolerance;
  for (const Array& result : results) request.sides.emplace_back(file_run("result", result));
  return comparison_of(request);
}

TEST(SparseData, PhasesAreNotInferredFromEmptyBins) {
  const Array bell =
      of_index({256}, float32, [](Index i) { return std::exp(-std::pow((i - 128) / 16.0, 2)); });
  const Array slope = mapped(bell, [](Complex value, Index i) { return value * (128.0 - i) / 128.0; });
  const Array negated = mapped(slope, [](Complex value, Index /*i*/) { return -value; });
  EXPECT_EQ(cause_names(compared(slope, negated, nothing_stated, {bell})), "scale");
  EXPECT_EQ(compared(slope, jittered(slope), nothing_stated, {bell}).verdict(), Verdict::inconclusive);
}

TEST(SparseData, AWeakColumnOfATableEarnsItsOwnPass) {
  const auto table = [](std::uint64_t seed) {
    return mapped(noise({129, 2}, float32, seed),
                  [](Complex value, Index i) { return i % 2 == 0 ? 100.0 * i : 1e-5 * std::norm(value); });
  };
  EXPECT_EQ(compared(table(1), table(2)).verdict(), Verdict::inconclusive);
  EXPECT_THAT(explanation(compared(table(1), table(2))), HasSubstr("Column 1 is weaker"));
  EXPECT_EQ(compared(table(1), with_element(table(1), 7, table(1)[7] * 1.0000002)).verdict(),
            Verdict::rounding);
}

TEST(SparseData, MasksOfRoundingNoiseProveNoCause) {
  const auto mask = [](Index offset) {
    return of_index({256}, float32,
                    [=](Index i) { return i % 16 < 8 || random_bits(offset, i) % 2 == 0 ? 1 : 0; });
  };
  for (const Index offset : {1, 2, 3})
    EXPECT_EQ(compared(mask(0), mask(offset)).verdict(), Verdict::inconclusive) << offset;
}

TEST(SparseData, AReferenceOfNearlyZeroShowsThatResultsAreRounding) {
  const auto times = [](const Array& values, double factor) {
    return mapped(values, [=](Complex value, Index /*i*/) { return value * factor; });
  };
  const Array residue = times(noise({64}, float32), 1e-7);
  EXPECT_EQ(beside(times(noise({64}, float64, 2), 1e-16), {residue, times(residue, 2)}).verdict(),
            Verdict::inconclusive);
}

TEST(SparseData, ADirectSumMayCancelToZero) {
  const Array blob = of_index({64, 64}, float32, [](Index i) {
    return 1 + std::exp(-0.03 * (std::pow(i / 64 - 32, 2) + std::pow(i % 64 - 32, 2)));
  });
  const Array direct = of_index({62, 62}, float32, [&](Index i) {
    const auto column = [&](Index x) {
      const Index top = i / 62 * 64 + i % 62 + x;
      return static_cast<float>(blob[top].real() + 2 * blob[top + 64].real() + blob[top + 128].real());
    };
    return column(2) - column(0);
  });
  const Experiment sobel{.mode = Mode::valid};
  const Operands operands{blob, array_of({3, 3}, {1, 0, -1, 2, 0, -2, 1, 0, -1}, float32)};
  EXPECT_EQ(compared(computed(sobel, operands), direct, sobel, operands).verdict(), Verdict::rounding);
}

TEST(Bounds, ACoarserThirdSideLoosensNothingBetweenTheOthers) {
  const Array exact = noise({256}, complex128);
  const Array scaled = mapped(exact, [](Complex value, Index /*i*/) { return value * 1.000001; });
  const Comparison three = comparison_of(
      {.experiment = nothing_stated,
       .sides = {file_run("a", exact), file_run("b", scaled), file_run("c", converted(exact, complex64))}});
  EXPECT_EQ(cause_names(three), "scale");
}

TEST(Bounds, TooFewPrintedDigitsEarnNoPass) {
  const Array small = mapped(noise({64}, float64), [](Complex value, Index /*i*/) { return value * 1e-8; });
  const Array zeros =
      of_index({64}, float64, [](Index /*i*/) { return 0; }).with_metadata({.printed = PrintedDigits{1, 6}});
  EXPECT_EQ(compared(zeros, small).verdict(), Verdict::inconclusive);
}

TEST(Bounds, AReferenceDoesNotExcuseACauseBetweenTheSides) {
  const Array exact = noise({512}, complex128);
  const Array a = converted(mapped(exact, [error = noise({512}, complex128, 2)](
                                              Complex value, Index i) { return value + 2e-3 * error[i]; }),
                            complex64);
  EXPECT_EQ(beside(exact, {a, mapped(a, [](Complex value, Index /*i*/) { return value * 1.01; })}).verdict(),
            Verdict::inconclusive);
}

TEST(Bounds, AReferenceShowsThatOneSideHasLostTheWeakValues) {
  const auto spectrum = [](std::uint64_t seed) {
    return with_element(mapped(noise({512}, float64, seed),
                               [](Complex value, Index /*i*/) { return 1e-8 * std::norm(value); }),
                        9, 1.23456789);
  };
  const auto rounded = [](const Array& values) {
    return converted(mapped(values, [](Complex value, Index /*i*/) { return value * 1.0000002; }), float32);
  };
  EXPECT_EQ(beside(spectrum(1), {rounded(spectrum(1)), rounded(spectrum(2))}).verdict(),
            Verdict::inconclusive);
  EXPECT_EQ(beside(spectrum(1), {rounded(spectrum(1)), rounded(spectrum(1))}).verdict(), Verdict::identical);
}

TEST(SparseData, ResiduesInALineOfZerosAreNoScale) {
  const auto with_line = [](const std::function<Complex(Complex, Index)>& line) {
    return mapped(noise({32, 64}),
                  [&](Complex value, Index i) { return i / 64 == 5 ? 1e-8 * line(value, i % 64) : value; });
  };
  const auto residue = [&](double size) {
    return with_line([=](Complex, Index k) { return size * std::pow(0.3, k); });
  };
  const auto signal = [&](double size) {
    return with_line([=](Complex value, Index) { return size * value; });
  };
  EXPECT_EQ(compared(residue(7), residue(4)).verdict(), Verdict::inconclusive);
  EXPECT_EQ(cause_names(compared(signal(1), signal(64))), "scale");
}

TEST(Causes, AMeanForEachRowIsNoFaultOfSymmetry) {
  const Array picture = noise({24, 32}, float32);
  EXPECT_EQ(
      cause_names(compared(
          picture, mapped(picture, [](Complex value, Index i) { return value + std::floor(i / 32.0); }))),
      "zero-frequency");
}

TEST(Causes, AreSoughtInAFullConvolutionThatNeedsNoPadding) {
  const Experiment full{.mode = Mode::full};
  const Operands operands{noise({48, 40}, float32), noise({3, 3}, float32, 2)};
  const Array other = computed(full, {operands.input, noise({3, 3}, float32, 3)});
  EXPECT_THAT(compared(computed(full, operands), other, full, operands).at_fault(), ElementsAre(1));
}

TEST(Tolerance, IsHeldAgainstAReferenceOfTheSamePrecision) {
  const Array exact = noise({200}, complex128);
  const auto off_by = [&](double size) {
    return mapped(exact, [size, error = noise({200}, complex128, 3)](Complex value, Index i) {
      return value + size * error[i];
    });
  };
  EXPECT_EQ(beside(exact, {off_by(8e-6)}, 1e-5).verdict(), Verdict::rounding);
  EXPECT_EQ(beside(exact, {off_by(8e-6), off_by(-8e-6)}, 1e-5).verdict(), Verdict::rounding);
  EXPECT_EQ(beside(exact, {off_by(3e-5), off_by(3e-5)}, 1e-5).verdict(), Verdict::mismatch);
  EXPECT_EQ(
      compared(off_by(8e-6), off_by(-8e-6), {.operation = Operation::unknown, .tolerance = 1e-5}).verdict(),
      Verdict::inconclusive);
}

}  // namespace
}  // namespace fftscope::test
