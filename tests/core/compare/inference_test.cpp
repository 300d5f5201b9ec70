
#include "core/report/command_line.hpp"
#include "tests/support/comparisons.hpp"
#include "tests/support/direct.hpp"
#include "tests/support/dumps.hpp"

namespace fftscope::test {
namespace {

class Inference : public testing::Test {
 protected:
  [[nodiscard]] Array made(const Experiment& experiment) const {
    return computed(experiment, {input}).with_metadata({});
  }
  [[nodiscard]] Comparison judged(const Array& a, const Array& b,
                                  const Experiment& stated = nothing_stated) const {
    return compared(a, b, stated, {input});
  }

  const Array input = noise({12, 20});
  const Array plain = made({.operation = Operation::fft});
  const Array ortho = made({.operation = Operation::fft, .norm = Norm::ortho});
};

TEST_F(Inference, AConventionHidesNoBug) {
  const Comparison comparison = judged(with_element(ortho, 47, 0), jittered(ortho));
  EXPECT_THAT(comparison.assumed, ElementsAre("--op fft", "--axes 0,1", "--norm ortho"));
  EXPECT_THAT(comparison.at_fault(), ElementsAre(0));
  EXPECT_THAT(comparison.causes.at(0).detail, HasSubstr("only at [2, 7]"));
}

TEST_F(Inference, ABufferThatStillHoldsTheInputDoesNotPass) {
  EXPECT_EQ(comparison_of({nothing_stated, {input}, {file_run("a", input)}}).verdict(),
            Verdict::inconclusive);
  EXPECT_EQ(judged(input, input).verdict(), Verdict::inconclusive);
  EXPECT_TRUE(passes(judged(input, input, {.operation = Operation::roundtrip}).verdict()));
}

TEST_F(Inference, WhatIsStatedIsNeverOverruled) {
  const Comparison comparison =
      judged(ortho, jittered(ortho), {.operation = Operation::unknown, .norm = Norm::backward});
  EXPECT_EQ(cause_names(comparison), "scale");
  EXPECT_THAT(comparison.at_fault(), ElementsAre(0, 1));
  EXPECT_THAT(comparison.notes, Contains(HasSubstr("With --norm ortho")));
  EXPECT_EQ(
      cause_names(judged(plain, jittered(plain), {.operation = Operation::unknown, .norm = Norm::forward})),
      "scale");
  EXPECT_THAT(judged(plain, ortho, {.operation = Operation::unknown, .norm = Norm::ortho}).at_fault(),
              ElementsAre(0));
}

TEST_F(Inference, ThePlainestConventionWinsAndEqualOnesBlameNoSide) {
  const Comparison scaling = judged(ortho, plain);
  EXPECT_EQ(headline(scaling), "Mismatch: A follows another convention.");
  EXPECT_THAT(scaling.notes, Contains(HasSubstr("A is exactly what --norm ortho gives")));
  const Comparison axes = judged(made({.operation = Operation::fft, .axes = {0}}),
                                 made({.operation = Operation::fft, .axes = {1}}));
  EXPECT_EQ(cause_names(axes), "axes");
  EXPECT_THAT(axes.at_fault(), IsEmpty());
}

TEST_F(Inference, AnInputThatFitsNothingIsSetAsideAndNotAskedForAgain) {
  const Array other = noise({5, 33}, complex64, 7);
  const Comparison agreeing = judged(other, jittered(other));
  EXPECT_EQ(agreeing.verdict(), Verdict::inconclusive);
  EXPECT_THAT(explanation(agreeing), HasSubstr("No single transform of the input gives either result"));
  EXPECT_EQ(cause_names(judged(other, with_element(other, 9, 40))), "isolated");
  EXPECT_THAT(comparison_text(judged(other, noise({5, 33}, complex64, 8))),
              Not(HasSubstr("settle it with --input")));
}

TEST_F(Inference, AFactorThatBothShareIsAHintUnlessEverythingIsStated) {
  const Array with_spacing = scaled(plain, 0.013);
  const Comparison open = judged(with_spacing, jittered(with_spacing), {.operation = Operation::fft});
  EXPECT_EQ(open.verdict(), Verdict::inconclusive);
  EXPECT_THAT(open.notes, Contains(HasSubstr("× 0.013")));
  const Experiment everything{.operation = Operation::fft, .axes = {0, 1}, .norm = Norm::backward};
  EXPECT_EQ(cause_names(judged(with_spacing, jittered(with_spacing), everything)), "scale");
}

TEST_F(Inference, OneResultIsJudgedByItsInput) {
  const auto alone = [&](const Array& result) {
    return comparison_of({nothing_stated, {input}, {file_run("a", result)}});
  };
  EXPECT_EQ(alone(ortho).verdict(), Verdict::rounding);
  EXPECT_EQ(cause_names(alone(with_element(ortho, 47, 9))), "isolated");
  EXPECT_EQ(alone(noise({12, 20}, complex64, 5)).verdict(), Verdict::inconclusive);
}

TEST_F(Inference, ABufferThatStillHoldsTheInputIsNoRoundTrip) {
  const Comparison comparison =
      judged(input, made({.operation = Operation::ifft, .centered = true, .norm = Norm::ortho}));
  EXPECT_EQ(cause_names(comparison), "not-written");
  EXPECT_THAT(comparison.at_fault(), ElementsAre(0));
  const Array unscaled = made({.operation = Operation::roundtrip, .axes = {1}, .norm = Norm::none});
  EXPECT_THAT(judged(unscaled, jittered(unscaled)).assumed,
              ElementsAre("--op roundtrip", "--axes 1", "--norm none"));
}

TEST_F(Inference, AConvolutionShowsItsModeAndScaling) {
  const Experiment open{.kernel = "box:3", .mode = Mode::unknown};
  const Array same = made({.kernel = "box:3", .mode = Mode::same, .axes = {1}});
  EXPECT_THAT(judged(same, jittered(same), open).assumed, ElementsAre("--mode same", "--axes 1"));
  const Array kernel = noise({12, 20}, complex64, 2);
  const Array transfer = direct_dft(kernel, 2, Direction::forward);
  const Array product = mapped(plain, [&](Complex value, Index i) { return value * transfer[i]; });
  const Array textbook = converted(direct_dft(product, 2, Direction::inverse), complex64);
  EXPECT_THAT(
      compared(textbook, jittered(textbook), {.kernel = "k.npy", .mode = Mode::unknown}, {input, kernel})
          .assumed,
      ElementsAre("--mode circular", "--kernel-origin corner", "--axes 0,1"));
  const Array unscaled = scaled(made({.kernel = "box:3"}), 240);
  EXPECT_THAT(judged(unscaled, jittered(unscaled), open).assumed, Contains("--norm none"));
}

TEST_F(Inference, PairsOfRealNumbersAreReadAsComplex) {
  const auto as_pairs = [](const Array& values) { return as_components(values).reshaped({12, 20, 2}); };
  const Comparison comparison =
      compared(as_pairs(ortho), as_pairs(jittered(ortho)),
               {.input = "x.npy", .operation = Operation::unknown}, {as_pairs(input)});
  EXPECT_EQ(comparison.verdict(), Verdict::rounding);
  EXPECT_THAT(comparison.assumed, Contains("--input x.npy::complex"));
  const Array swapped = mapped(ortho, [](Complex value, Index /*i*/) { return std::conj(value); });
  EXPECT_EQ(cause_names(compared(as_pairs(ortho), as_pairs(swapped))), "conjugate");
}

TEST_F(Inference, AGuessIsNotSavedAsAStatement) {
  Experiment stated = nothing_stated;
  stated.input = "x.npy";
  const Comparison comparison = judged(ortho, jittered(ortho), stated);
  EXPECT_EQ(command_line(comparison, {}), "fftscope-cli compare a b --input x.npy");
  const TempFolder folder;
  write_capture(folder.path("pair.h5"), capture_of(comparison));
  EXPECT_EQ(comparison_of(capture_request(read_capture(folder.path("pair.h5")))).assumed, comparison.assumed);
}

TEST_F(Inference, AFloat32StepInAFloat64ProgramIsAFaultUnlessItIsStated) {
  const Array wide = noise({12, 20}, complex128);
  const Array right = computed(plain_fft, {wide}).with_metadata({});
  const Array narrow =
      converted(computed(plain_fft, {converted(wide, complex64)}), complex128).with_metadata({});
  EXPECT_EQ(cause_names(compared(right, narrow, nothing_stated, {wide})), "reduced-precision");
  EXPECT_EQ(compared(right, narrow, {.operation = Operation::unknown, .precision = Precision::f32}, {wide})
                .verdict(),
            Verdict::rounding);
}

TEST_F(Inference, TheDigitsOfAPrintedInputAreAllowedFor) {
  const Array printed =
      mapped(input, [](Complex value, Index /*i*/) {
        return Complex(std::round(value.real() * 1e4), std::round(value.imag() * 1e4)) / 1e4;
      }).with_metadata({.stored_as = "text", .printed = PrintedDigits{5, 4}});
  const auto verdict_with = [&](const Array& b) {
    return compared(plain, b, nothing_stated, {printed}).verdict();
  };
  EXPECT_EQ(verdict_with(jittered(plain)), Verdict::rounding);
  EXPECT_EQ(verdict_with(scaled(plain, 1.01)), Verdict::mismatch);
  // The digits excuse a distance from the reference, but none between the results.
  EXPECT_EQ(verdict_with(scaled(plain, 1.00003)), Verdict::inconclusive);
}

TEST_F(Inference, AnApproximateMethodPassesWithinItsToleranceAndHasItsCausesNamed) {
  const Array approximate = disturbed(plain, 1e-4);
  const auto within = [&](const Array& b, double tolerance) {
    return judged(plain, b, {.operation = Operation::unknown, .tolerance = tolerance});
  };
  EXPECT_EQ(within(approximate, 3e-4).verdict(), Verdict::rounding);
  EXPECT_EQ(within(approximate, 3e-4).limits().source, LimitSource::tolerance);
  EXPECT_THAT(within(approximate, 3e-5).at_fault(), ElementsAre(1));
  EXPECT_EQ(headline(within(approximate, 0)), "Mismatch: B is not exact.");
  EXPECT_THAT(within(approximate, 0).causes.at(0).advice, HasSubstr("--tolerance"));
  EXPECT_EQ(compared(plain, approximate, {.operation = Operation::unknown, .tolerance = 3e-5}).verdict(),
            Verdict::mismatch);
  EXPECT_EQ(within(jittered(plain), 1e-12).verdict(), Verdict::inconclusive);
  EXPECT_THAT(error_of([&] { within(approximate, 0.5); }), HasSubstr("would pass bugs"));

  const Comparison rolled_too = compared(plain, rolled(approximate, {6, 10}));
  EXPECT_EQ(cause_names(rolled_too), "shift");
  EXPECT_THAT(comparison_text(rolled_too), HasSubstr("is left, which is more than rounding"));
}

}  // namespace
}  // namespace fftscope::test
