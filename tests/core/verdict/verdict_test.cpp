#include "core/array/spectrum.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {
namespace {

TEST(Histograms, CountEveryErrorInItsBinWhateverTheLength) {
  for (const Index length : {7, 2049, 2051, 70'002}) {
    const Array errors = noise({length}, float32);
    const Array zeros = Array::generate({length}, float32, [](Index /*i*/) { return 0.0; });
    const ErrorHistogram histogram = measure_differences(zeros, errors, {{length}, {}}).histogram;
    Index total = 0;
    for (Index bin = 0; bin < std::ssize(histogram.counts()); ++bin) {
      const auto is_inside = [&](float error) {
        return histogram.edge(bin) <= std::abs(error) && std::abs(error) < histogram.edge(bin + 1);
      };
      EXPECT_EQ(histogram.counts()[bin], std::ranges::count_if(errors.values<float>(), is_inside));
      total += histogram.counts()[bin];
    }
    EXPECT_EQ(total, length);
  }
}

TEST(Verdicts, EqualValuesAreIdenticalWhateverTheirType) {
  const Array values = noise({6, 8}, float32);
  EXPECT_EQ(compared(values, converted(values, complex128)).verdict(), Verdict::identical);
  EXPECT_EQ(compared(array_of({2}, {0.0, 1}), array_of({2}, {-0.0, 1})).verdict(), Verdict::identical);
}

TEST(Verdicts, RoundingSaysWhatItWouldHaveCaught) {
  const Array spectrum = computed({.operation = Operation::fft}, {photograph({64, 64})});
  const Comparison comparison = compared(spectrum, jittered(spectrum));
  EXPECT_EQ(comparison.verdict(), Verdict::rounding);
  EXPECT_THAT(explanation(comparison),
              HasSubstr("explains up to 4.8e-6 of the peak"));  // 24·2⁻²⁴·√log₂(64·33)
}

TEST(Verdicts, NanNeverPasses) {
  const Array values = noise({5, 5});
  const Array holed = with_element(values, 7, NAN);
  EXPECT_EQ(compared(holed, holed).verdict(), Verdict::inconclusive);
  EXPECT_EQ(cause_names(compared(values, holed)), "non-finite");
  EXPECT_EQ(cause_names(compared(with_element(values, 3, INFINITY), values)), "non-finite");
  EXPECT_EQ(comparison_of({{}, {holed}, {"fftw", "reference"}}).verdict(), Verdict::inconclusive);
}

TEST(Verdicts, EmptyArraysAndUnmatchedShapesNeverPass) {
  EXPECT_EQ(compared(noise({0, 4}), noise({0, 4})).verdict(), Verdict::inconclusive);
  EXPECT_EQ(cause_names(compared(noise({0}), noise({4}))), "unknown");
  EXPECT_EQ(cause_names(compared(noise({4, 6}), noise({5, 7}))), "unknown");
  EXPECT_THAT(error_of([] { comparison_of({{}, {noise({0})}, {"fftw"}}); }), HasSubstr("no elements"));
}

TEST(Verdicts, OneElementAndAKernelLargerThanTheImageRun) {
  EXPECT_TRUE(passes(comparison_of({{}, {noise({1}, float32)}, {"fftw", "reference"}}).verdict()));
  EXPECT_TRUE(passes(
      comparison_of({{.kernel = "gaussian:9", .mode = Mode::valid}, {noise({4, 5})}, {"fftw", "reference"}})
          .verdict()));
}

TEST(Verdicts, EachBatchMemberIsJudgedOnItsOwnScale) {
  const Array batch =
      mapped(noise({3, 64}), [](Complex value, Index i) { return i < 64 ? value * 1e-8 : value; });
  const Array other = with_element(batch, 5, batch[5] * 1.5);
  EXPECT_EQ(compared(batch, other).verdict(), Verdict::inconclusive);
  EXPECT_EQ(compared(batch, other, {.axes = {1}}).verdict(), Verdict::mismatch);
}

TEST(Verdicts, OnlyOddRealTransformsLetANeighboursRoundingPass) {
  const Experiment rows{.operation = Operation::fft, .axes = {1}};
  for (const Index length : {39, 40}) {
    const Array input =
        mapped(noise({3, length}, float32), [=](Complex value, Index i) { return i < length ? value : 0; });
    const Array right = computed(rows, {input});
    const Array leak = noise(right.shape());
    const auto leaked_into = [&](Index member) {
      return mapped(right, [&](Complex value, Index i) {
        return i / right.shape()[1] == member ? 1e-7 * leak[i] : value;
      });
    };
    EXPECT_EQ(passes(compared(right, leaked_into(1), rows, {input}).verdict()), length == 39);
    EXPECT_EQ(compared(right, leaked_into(2), rows, {input}).verdict(), Verdict::mismatch);
  }
}

TEST(Verdicts, Float64CountsAsFloat32OnlyWhenItsValuesShowIt) {
  const Array single = noise({32, 32});
  EXPECT_EQ(compared(converted(single, complex128), converted(jittered(single), complex128)).verdict(),
            Verdict::rounding);
  const Array plain = array_of({4}, {1, 2, 3, 4});
  EXPECT_FALSE(passes(compared(plain, with_element(plain, 2, 3 + 1e-7)).verdict()));
}

TEST(Verdicts, AWildValueCannotWidenItsOwnLimit) {
  const Comparison comparison =
      compared(with_element(noise({40, 40}), 9, 1e30), noise({40, 40}, complex64, 2));
  EXPECT_FALSE(passes(comparison.verdict()));
  EXPECT_GT(comparison.deciding()->pair.assessment->excess, 1e30);
}

TEST(Verdicts, ALossOfAFewDigitsIsAMismatchThatSaysSo) {
  const Experiment fft{.operation = Operation::fft};
  const Operands operands{noise({1009}, complex128)};
  const Array right = computed(fft, operands);
  const auto judged = [&](double relative_error) {
    const Array error = noise({1009}, complex128, 5);
    const double size = relative_error * magnitude_of(right).l2 / magnitude_of(error).l2;
    return compared(right, mapped(right, [&](Complex v, Index i) { return v + size * error[i]; }), fft,
                    operands);
  };
  const Comparison slight = judged(1e-13);
  EXPECT_EQ(slight.verdict(), Verdict::mismatch);
  EXPECT_EQ(cause_names(slight), "unknown");
  EXPECT_EQ(headline(slight), "Mismatch: B is not exact.");
  EXPECT_THAT(judged(0.05).causes.at(0).detail, HasSubstr("by 5% of its L2 norm, in most elements"));
}

TEST(Verdicts, AnErrorJustOverItsLimitGetsNoCauseThatChangesNothing) {
  // An impulse is exact in every format, so rounding it first explains nothing.
  const Experiment fft{.operation = Operation::fft};
  const Operands operands{Array::generate({1009}, complex128, [](Index i) { return i == 42 ? 1.0 : 0.0; })};
  const Array right = computed(fft, operands, "reference");
  const Array error = noise({1009}, complex128, 5);
  const double unit = RoundingModel(float64_format, {1009}).unit();
  const Array careless = mapped(right, [&](Complex value, Index i) {
    return value + (i % 16 == 3 ? 24 : 4) * unit * error[i] / modulus(error[i]);
  });
  const Comparison comparison = compared(right, careless, fft, operands);
  EXPECT_EQ(comparison.verdict(), Verdict::mismatch);
  EXPECT_THAT(cause_names(comparison), testing::Not(HasSubstr("reduced-precision")));
  EXPECT_EQ(headline(comparison), "Mismatch: B is not exact.");
}

TEST(Verdicts, OfABatchStateTheLimitOfItsStrongestMember) {
  const Array input =
      mapped(noise({8, 64}, complex64), [](Complex value, Index i) { return i < 64 ? value * 1e12 : value; });
  const Comparison comparison =
      comparison_of({{.operation = Operation::fft, .axes = {1}}, {input}, {"fftw", "reference"}});
  EXPECT_THAT(explanation(comparison), testing::ContainsRegex("explains up to [0-9.]+e-6 of the peak"));
}

TEST(Verdicts, CancellationIsSettledOnlyByTheInput) {
  const Operands operands{
      mapped(noise({48, 64}, float32), [](Complex value, Index /*i*/) { return value + 1e4; })};
  const Experiment edges{.kernel = "laplacian"};
  const Array a = computed(edges, operands);
  const Array b = converted(computed(edges, operands, "reference"), float32);
  EXPECT_EQ(compared(a, b).verdict(), Verdict::inconclusive);
  EXPECT_THAT(explanation(compared(a, b)), HasSubstr("--input"));
  EXPECT_EQ(compared(a, b, edges, operands).verdict(), Verdict::rounding);
}

TEST(Verdicts, ALostBatchMemberIsNoHalfSpectrum) {
  const Array batch = noise({4, 32}, complex64);
  EXPECT_EQ(cause_names(compared(batch, cropped(batch, {0, 0}, {3, 32}))), "length");
  EXPECT_EQ(cause_names(compared(batch, cropped(batch, {0, 0}, {4, 17}))), "length");
}

TEST(Verdicts, UnrelatedResultsAreInconclusiveAndSayHowFarApartTheyAre) {
  for (const ElementType type : {float32, float64}) {
    const Comparison comparison = compared(noise({32, 32}, type, 1), noise({32, 32}, type, 2));
    EXPECT_EQ(headline(comparison), "Inconclusive: they differ, and no cause is proved.");
    EXPECT_THAT(explanation(comparison),
                testing::ContainsRegex("^They are 1..% apart, .* what one transform rounds"));
    EXPECT_THAT(explanation(comparison), HasSubstr(type == float32 ? "--reference" : "--spread"));
    EXPECT_THAT(comparison.causes, IsEmpty());
  }
}

TEST(Verdicts, AFactorOrAnOffsetThatALongSumCanLeaveProvesNothing) {
  const Array picture = photograph({256, 256});
  EXPECT_THAT(explanation(compared(picture, scaled(picture, 1 + 2e-4))), HasSubstr("a long sum"));
  EXPECT_EQ(cause_names(compared(picture, scaled(picture, 1.002))), "scale");
  const auto less = [&](double mean) {
    return mapped(picture, [=](Complex value, Index /*i*/) { return value - mean; });
  };
  EXPECT_THAT(explanation(compared(less(120.1), less(120.11))), HasSubstr("a long sum"));
  EXPECT_EQ(cause_names(compared(less(120.1), less(0))), "zero-frequency");
}

TEST(Verdicts, AHugeValueHidesNoFaultInTheWeakOnes) {
  const Array bright =
      mapped(noise({64, 64}, float32), [](Complex value, Index /*i*/) { return 3e5 + value; });
  const Array spectrum = converted(computed(plain_fft, {bright}, "reference"), complex64).with_metadata({});
  const Array without_column =
      mapped(spectrum, [](Complex value, Index i) { return i % 33 == 32 ? 0 : value; });
  EXPECT_EQ(cause_names(compared(spectrum, without_column)), "partly-written");
  const Array only_zero_bin = mapped(spectrum, [](Complex value, Index i) { return i == 0 ? value : 0; });
  EXPECT_THAT(compared(spectrum, only_zero_bin, nothing_stated, {bright}).at_fault(), ElementsAre(1));

  const Array power = mapped(noise({64, 64}, float32),
                             [](Complex value, Index i) { return i == 0 ? 1e10 : std::norm(value); });
  EXPECT_EQ(cause_names(compared(power, transposed(power, {1, 0}))), "transposed");

  const Array batch =
      mapped(noise({8, 64}), [](Complex value, Index i) { return i / 64 == 3 ? 1e-7 * value : value; });
  const Comparison quiet = compared(
      batch, mapped(batch, [](Complex value, Index i) { return i / 64 == 3 ? std::conj(value) : value; }));
  EXPECT_EQ(cause_names(quiet), "conjugate");
  EXPECT_THAT(quiet.causes.at(0).detail, HasSubstr("only for [3, :]"));
}

TEST(Verdicts, TheNoiseFloorOfASymmetricSpectrumIsNoWeakSignal) {
  const Array bump = Array::generate({48, 48}, complex64, [](Index i) {
    return std::exp(-(std::pow(std::remainder(i / 48, 48), 2) + std::pow(std::remainder(i % 48, 48), 2)) /
                    30);
  });
  const Array spectrum = computed(plain_fft, {bump}).with_metadata({});
  for (const Array& other : {transposed(spectrum, {1, 0}),
                             mapped(spectrum, [](Complex value, Index /*i*/) { return std::conj(value); })})
    EXPECT_EQ(compared(spectrum, other).verdict(), Verdict::rounding);
}

TEST(Verdicts, APhaseCorrelationWhoseWeakFrequenciesFadeOutIsNoMismatch) {
  const auto correlation = [](std::uint64_t seed) {
    const auto bin = [](Complex rounding, Index i) {
      const double row = std::remainder(i / 64, 64);
      const double column = std::remainder(i % 64, 64);
      return std::hypot(row, column) < 20 ? std::polar(1.0, std::numbers::pi * (3 * row + 5 * column) / 32)
                                          : 0.1 * rounding;
    };
    return computed({.operation = Operation::ifft}, {mapped(noise({64, 64}, complex64, seed), bin)})
        .with_metadata({});
  };
  const Comparison comparison = compared(correlation(1), correlation(2));
  EXPECT_EQ(comparison.verdict(), Verdict::inconclusive);
}

TEST(Verdicts, AHalfSpectrumAgainstAFullOneIsNoFault) {
  for (const Index width : {16, 15}) {
    const Array input = noise({6, width}, float32);
    const Array half = computed({.operation = Operation::fft}, {input}).with_metadata({});
    const Array full =
        computed({.operation = Operation::fft, .transform = Transform::c2c}, {input}).with_metadata({});
    EXPECT_TRUE(passes(compared(half, full).verdict()));
    EXPECT_THAT(compared(full, half).notes, Contains(HasSubstr("half spectrum")));
    EXPECT_TRUE(passes(compared(half, full, {.operation = Operation::fft}, {input}).verdict()));
    EXPECT_EQ(cause_names(compared(half, rolled(full, {3, width / 2}))), "shift");
    // The half that only one side has is checked too.
    EXPECT_EQ(cause_names(compared(half, with_element(full, width - 2, 50))), "isolated");
    EXPECT_THAT(
        compared(half, with_element(full, width - 2, 50), {.operation = Operation::fft}, {input}).at_fault(),
        ElementsAre(1));
  }
}

TEST(Verdicts, TwoSidesThatAgreeCanBothBeWrong) {
  const Array input = noise({12, 20});
  const Array rows = computed({.operation = Operation::fft, .axes = {1}}, {input});
  const Comparison comparison = compared(rows, rows, {.operation = Operation::fft, .axes = {0, 1}}, {input});
  EXPECT_THAT(comparison.at_fault(), ElementsAre(0, 1));
  EXPECT_THAT(comparison.notes, Contains(HasSubstr("With --axes 1, every result would pass")));
  const Array same = computed({.mode = Mode::same}, {input});
  EXPECT_THAT(compared(same, same, {}, {input}).notes, Contains(HasSubstr("--mode same")));
}

TEST(Verdicts, IntegerFilesThatDifferByOneAreInconclusive) {
  const Array image =
      mapped(photograph({20, 20}), [](Complex value, Index /*i*/) { return std::round(value.real()); });
  const auto saved = [](const Array& values) { return values.with_metadata({.stored_as = "uint8"}); };
  EXPECT_EQ(compared(saved(image), saved(with_element(image, 3, image[3] + 1.0))).verdict(),
            Verdict::inconclusive);
  EXPECT_EQ(compared(saved(image), saved(with_element(image, 3, image[3] + 5.0))).verdict(),
            Verdict::mismatch);
}

}  // namespace
}  // namespace fftscope::test
