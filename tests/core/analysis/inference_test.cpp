#include <fftw3.h>

#include "core/analysis/command_line.hpp"
#include "core/fftscope.hpp"
#include "tests/support/direct.hpp"
#include "tests/support/studies.hpp"

namespace fftscope::test {
namespace {

Array scaled(const Array& values, double factor) {
  return mapped(values, [factor](Complex value, Index /*i*/) { return value * factor; });
}

class Inference : public testing::Test {
 protected:
  [[nodiscard]] Array made(const Experiment& experiment) const {
    return computed(experiment, {input}).with_meaning({});
  }
  [[nodiscard]] Study judged(const Array& a, const Array& b,
                             const Experiment& stated = nothing_stated) const {
    return compared(a, b, stated, {input});
  }

  const Array input = noise({12, 20});
  const Array plain = made({.operation = Operation::fft});
  const Array ortho = made({.operation = Operation::fft, .norm = Norm::ortho});
};

TEST_F(Inference, AConventionHidesNoBug) {
  const Study study = judged(with_element(ortho, 47, 0), jittered(ortho));
  EXPECT_THAT(study.assumed, ElementsAre("--op fft", "--axes 0,1", "--norm ortho"));
  EXPECT_THAT(study.at_fault(), ElementsAre(0));
  EXPECT_THAT(study.causes.at(0).detail, HasSubstr("only at [2, 7]"));
}

TEST_F(Inference, ABufferThatStillHoldsTheInputDoesNotPass) {
  EXPECT_EQ(studied({nothing_stated, {input}, {file_run("a", input)}}).verdict, Verdict::inconclusive);
  EXPECT_EQ(judged(input, input).verdict, Verdict::inconclusive);
  EXPECT_TRUE(passes(judged(input, input, {.operation = Operation::roundtrip}).verdict));
}

TEST_F(Inference, WhatIsStatedIsNeverOverruled) {
  const Study study =
      judged(ortho, jittered(ortho), {.operation = Operation::unknown, .norm = Norm::backward});
  EXPECT_EQ(cause_names(study), "scale");
  EXPECT_THAT(study.at_fault(), ElementsAre(0, 1));
  EXPECT_THAT(study.notes, Contains(HasSubstr("With --norm ortho")));
  EXPECT_EQ(
      cause_names(judged(plain, jittered(plain), {.operation = Operation::unknown, .norm = Norm::forward})),
      "scale");
  EXPECT_THAT(judged(plain, ortho, {.operation = Operation::unknown, .norm = Norm::ortho}).at_fault(),
              ElementsAre(0));
}

TEST_F(Inference, ThePlainestConventionWinsAndEqualOnesBlameNoSide) {
  const Study scaling = judged(ortho, plain);
  EXPECT_EQ(headline(scaling), "Mismatch: A follows another convention.");
  EXPECT_THAT(scaling.notes, Contains(HasSubstr("A is exactly what --norm ortho gives")));
  const Study axes = judged(made({.operation = Operation::fft, .axes = {0}}),
                            made({.operation = Operation::fft, .axes = {1}}));
  EXPECT_EQ(cause_names(axes), "axes");
  EXPECT_THAT(axes.at_fault(), IsEmpty());
}

TEST_F(Inference, AnInputThatFitsNothingIsSetAsideAndNotAskedForAgain) {
  const Array other = noise({5, 33}, complex64, 7);
  const Study agreeing = judged(other, jittered(other));
  EXPECT_EQ(agreeing.verdict, Verdict::inconclusive);
  EXPECT_THAT(explanation(agreeing), HasSubstr("No single transform of the input gives either result"));
  EXPECT_EQ(cause_names(judged(other, with_element(other, 9, 40))), "isolated");
  EXPECT_THAT(study_text(judged(other, noise({5, 33}, complex64, 8))), Not(HasSubstr("--input")));
}

TEST_F(Inference, AFactorThatBothShareIsAHintUnlessEverythingIsStated) {
  const Array with_spacing = scaled(plain, 0.013);
  const Study open = judged(with_spacing, jittered(with_spacing), {.operation = Operation::fft});
  EXPECT_EQ(open.verdict, Verdict::inconclusive);
  EXPECT_THAT(open.notes, Contains(HasSubstr("× 0.013")));
  const Experiment everything{.operation = Operation::fft, .axes = {0, 1}, .norm = Norm::backward};
  EXPECT_EQ(cause_names(judged(with_spacing, jittered(with_spacing), everything)), "scale");
}

TEST_F(Inference, OneResultIsJudgedByItsInput) {
  const auto alone = [&](const Array& result) {
    return studied({nothing_stated, {input}, {file_run("a", result)}});
  };
  EXPECT_EQ(alone(ortho).verdict, Verdict::rounding);
  EXPECT_EQ(cause_names(alone(with_element(ortho, 47, 9))), "isolated");
  EXPECT_EQ(alone(noise({12, 20}, complex64, 5)).verdict, Verdict::inconclusive);
}

TEST_F(Inference, ABufferThatStillHoldsTheInputIsNoRoundTrip) {
  const Study study =
      judged(input, made({.operation = Operation::ifft, .centered = true, .norm = Norm::ortho}));
  EXPECT_EQ(cause_names(study), "not-written");
  EXPECT_THAT(study.at_fault(), ElementsAre(0));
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
  const Study study = compared(as_pairs(ortho), as_pairs(jittered(ortho)),
                               {.input = "x.npy", .operation = Operation::unknown}, {as_pairs(input)});
  EXPECT_EQ(study.verdict, Verdict::rounding);
  EXPECT_THAT(study.assumed, Contains("--input x.npy::complex"));
  const Array swapped = mapped(ortho, [](Complex value, Index /*i*/) { return std::conj(value); });
  EXPECT_EQ(cause_names(compared(as_pairs(ortho), as_pairs(swapped))), "conjugate");
}

TEST_F(Inference, AGuessIsNotSavedAsAStatement) {
  Experiment stated = nothing_stated;
  stated.input = "x.npy";
  const Study study = judged(ortho, jittered(ortho), stated);
  EXPECT_EQ(command_line(study, {}), "fftscope-cli compare a b --input x.npy");
  const TempFolder folder;
  write_capture(folder.path("pair.h5"), capture_of(study));
  EXPECT_EQ(studied(capture_request(read_capture(folder.path("pair.h5")))).assumed, study.assumed);
}

TEST_F(Inference, TheLibraryTakesItsDefaultKernelOnlyIfTheResultsShowIt) {
  const Array rows = made({.operation = Operation::fft, .axes = {1}});
  const Answer answer = compare(rows, jittered(rows), {.axes = {1}}, {.input = input});
  EXPECT_TRUE(answer.passed()) << answer.text;
  EXPECT_THAT(answer.assumed, Contains("--op fft"));
  const Array blurred = made({});
  EXPECT_TRUE(compare(blurred, jittered(blurred), {.kernel = "gaussian:2"}, {.input = input}).passed());
  const Array other = noise({12, 20}, complex64, 4);
  EXPECT_EQ(compare(other, other, {}, {.input = input}).verdict, Verdict::inconclusive);
}

TEST_F(Inference, TheLibraryKeepsTheDomainOfAKernelArray) {
  const Array transfer = noise({12, 20}, complex64, 3);
  const Array product = mapped(plain, [&](Complex value, Index i) { return value * transfer[i]; });
  const Array filtered = converted(direct_dft(product, 2, Direction::inverse), complex64);
  EXPECT_TRUE(compare(filtered, filtered, {.kernel_domain = Domain::frequency}, {input, transfer}).passed());
}

TEST(Library, TakesTheComplexTypesOfFftwAndCuda) {
  struct Float2 {
    float x, y;
  };
  const fftwf_complex from_fftw[2] = {{1, 2}, {3, 4}};  // NOLINT(modernize-avoid-c-arrays)
  const std::array<Float2, 2> from_cuda{{{1, 2}, {3, 4}}};
  EXPECT_EQ(compare(&from_fftw[0], from_cuda.data(), {2}).verdict, Verdict::identical);
  EXPECT_EQ(Array::copy_of(&from_fftw[0], {2})[1], Complex(3, 4));
}

TEST(Library, NeverTouchesTheCallersOwnFftw) {
  const auto wisdom = [] {
    const std::unique_ptr<char, void (*)(void*)> text(fftw_export_wisdom_to_string(), fftw_free);
    return std::string(text.get());
  };
  fftw_forget_wisdom();
  const std::string before = wisdom();
  const Array input = noise({64, 48}, float32);
  const Array result = computed({.operation = Operation::fft}, {input});
  ASSERT_TRUE(compare(result, jittered(result), {.operation = Operation::fft}, {input}).passed());
  EXPECT_EQ(wisdom(), before);
}

}  // namespace
}  // namespace fftscope::test
