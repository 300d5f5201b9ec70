// Results of whole programs, of coarse number formats, and of the faults that users have reported.

#include "tests/support/comparisons.hpp"
#include "tests/support/direct.hpp"

namespace fftscope::test {
namespace {

Array real_part_of(const Array& values, const std::function<double(Complex)>& function) {
  return Array::generate(values.shape(), float32, [&](Index i) { return function(values[i]); });
}

Array with_noise(const Array& values, double relative_size, std::uint64_t seed = 3) {
  const Array random = noise(values.shape(), values.type(), seed);
  const double size = relative_size * magnitude_of(values).l2 / magnitude_of(random).l2;
  return mapped(values, [&](Complex value, Index i) { return value + size * random[i]; });
}

Array rounded_to(const Array& values, const NumberFormat& format) {
  return mapped(values, [&](Complex value, Index /*i*/) { return format.rounded(value); });
}

Experiment in_format(const NumberFormat& format) {
  Experiment experiment = nothing_stated;
  experiment.set_format(format);
  return experiment;
}

Comparison accepting(const std::vector<CauseKind>& accepted, const Array& a, const Array& b) {
  return comparison_of(
      {.experiment = nothing_stated, .sides = {file_run("a", a), file_run("b", b)}, .accepted = accepted});
}

TEST(Programs, RoundingThatWasMagnifiedIsNoBug) {
  const std::vector<std::function<double(Complex)>> steps{
      [](Complex value) { return 20 * std::log10(std::abs(value)); },
      [](Complex value) { return std::arg(value); }};
  for (int seed = 1; seed <= 30; ++seed) {
    // Without its mean, so that the zero bin is nothing but rounding.
    Array input = photograph({24 + seed, 40}, float32, seed);
    input = mapped(input, [mean = sum_of(input) / (1.0 * input.size())](Complex value, Index /*i*/) {
      return value - mean;
    });
    const Experiment whole{.operation = Operation::fft, .transform = Transform::c2c};
    const Array a = computed(whole, {input});
    const Array b = computed(whole, {input}, "reference");
    for (const auto& step : steps) {
      const Comparison comparison = compared(real_part_of(a, step), real_part_of(b, step));
      EXPECT_NE(comparison.verdict(), Verdict::mismatch) << seed << comparison_text(comparison);
    }
  }
}

TEST(Programs, TheLogarithmOfAConstantsSpectrumIsNoBug) {
  const Array rounding = noise({501}, complex64);
  const auto in_decibels = [&](double level, double peak = 40) {
    return Array::generate({501}, float32, [=](Index i) {
      return i == 0 ? peak : 20 * std::log10(level * std::abs(rounding[i]));
    });
  };
  EXPECT_EQ(compared(in_decibels(1e-6), in_decibels(0), nothing_stated).verdict(), Verdict::inconclusive);
  EXPECT_EQ(compared(in_decibels(1e-6), in_decibels(0, 46), nothing_stated).verdict(), Verdict::mismatch);
  EXPECT_EQ(compared(in_decibels(10), in_decibels(0), nothing_stated).verdict(), Verdict::mismatch);
}

TEST(Programs, ResultsThatAreNothingButRoundingAreNoBug) {
  const Array input = photograph({30, 44});
  const Experiment there_and_back{.operation = Operation::roundtrip, .transform = Transform::c2c};
  const auto imaginary = [&](const Axes& axes) {
    Experiment experiment = there_and_back;
    experiment.axes = axes;
    return real_part_of(computed(experiment, {input}), [](Complex value) { return value.imag(); });
  };
  const Comparison comparison = compared(imaginary({0, 1}), imaginary({1, 0}), nothing_stated, {input});
  EXPECT_THAT(explanation(comparison), HasSubstr("as small as the rounding of the input"));
}

TEST(Programs, IterationsWidenTheLimitsWithoutTheInputToo) {
  const Array result = noise({40, 40});
  const Array later = with_noise(result, 3e-5);
  EXPECT_EQ(compared(result, later).verdict(), Verdict::inconclusive);
  EXPECT_EQ(compared(result, later, {.operation = Operation::unknown, .iterations = 50}).verdict(),
            Verdict::rounding);
}

TEST(Programs, OverflowInEveryLibraryBlamesNone) {
  const Array huge = mapped(photograph({16, 16}), [](Complex value, Index /*i*/) { return value * 4e35; });
  const Comparison live = comparison_of({plain_fft, {huge}, {"fftw", "reference"}});
  EXPECT_EQ(live.verdict(), Verdict::inconclusive);
  EXPECT_THAT(explanation(live), HasSubstr("overflow float32"));
  const Array a = computed(plain_fft, {huge});
  const Array b = converted(computed(plain_fft, {huge}, "reference"), complex64);
  EXPECT_EQ(compared(a, b, nothing_stated, {huge}).verdict(), Verdict::inconclusive);
}

TEST(Programs, ABandOfZerosIsAFaultBelowTheLimit) {
  const Array power = mapped(noise({6, 64}, float32), [](Complex value, Index i) {
    return (2 + std::norm(value)) * (i % 64 < 9 ? 1 : 1e-8);
  });
  const Array cut = mapped(power, [](Complex value, Index i) { return i % 64 < 33 ? value : 0; });
  const Comparison comparison = compared(power, cut);
  EXPECT_EQ(cause_names(comparison), "partly-written");
  EXPECT_THAT(comparison.causes.at(0).detail, HasSubstr("zero in 186 elements of [:, 33:64]"));
}

TEST(Programs, TwoThatShareADefectDoNotOutvoteTheThird) {
  const Array input = noise({12, 20});
  const Array right = computed(plain_fft, {input}).with_metadata({});
  const Array wrong = computed(plain_fft, {input.reshaped({20, 12})}).reshaped({12, 20});
  const Comparison comparison = comparison_of(
      {plain_fft, {}, {file_run("a", wrong), file_run("b", jittered(wrong)), file_run("c", right)}});
  EXPECT_THAT(comparison.at_fault(), ElementsAre(0, 1));
  EXPECT_EQ(comparison.causes.at(0).name, "swapped-sizes");
}

TEST(Programs, AnInputThatIsNotHermitianBlamesNoSide) {
  const Array spectrum = noise({6, 17});
  const Array right =
      computed({.operation = Operation::ifft, .axes = {1}, .transform = Transform::c2r}, {spectrum})
          .with_metadata({});
  const Array other = mapped(right, [](Complex value, Index i) {
    return value + (i / 32 == 4 ? 0.3 : 0.01) * (i % 2 == 0 ? 1 : -2);
  });
  const Comparison comparison = compared(right, other, nothing_stated, {spectrum});
  EXPECT_EQ(cause_names(comparison), "non-hermitian");
  EXPECT_THAT(comparison.at_fault(), IsEmpty());
  EXPECT_THAT(comparison.causes.at(0).detail, HasSubstr("[4, :]"));
}

TEST(Programs, AnUnknownDifferenceIsDescribed) {
  const Array input = noise({16, 64});
  const Experiment rows{.operation = Operation::fft, .axes = {1}};
  const Array right = computed(rows, {input}).with_metadata({});
  const Array stale = noise({16, 64}, complex64, 8);
  const auto cause_of_b = [&](const Array& b) { return compared(right, b, rows, {input}).causes.at(0); };
  EXPECT_THAT(cause_of_b(stale).detail, HasSubstr("in most elements"));
  const Array two_members =
      mapped(right, [&](Complex value, Index i) { return i / 64 == 3 || i / 64 == 11 ? stale[i] : value; });
  EXPECT_THAT(cause_of_b(two_members).detail, HasSubstr("batch members 3 and 11 (of 16)"));
  EXPECT_THAT(cause_of_b(with_noise(right, 1e-4)).advice, HasSubstr("--tolerance"));
  EXPECT_THAT(cause_of_b(mapped(right, [](Complex /*value*/, Index /*i*/) { return 0.0; })).advice,
              HasSubstr("FFTW_MEASURE"));
  EXPECT_THAT(compared(right, two_members, rows).notes, Contains(HasSubstr("batch members 3 and 11")));
}

TEST(Programs, AFewWrongElementsAtTheEndPointToABuffer) {
  const Array input = photograph({5, 5, 10});
  const Array back =
      mapped(jittered(input), [](Complex value, Index i) { return i < 247 ? value : value + 0.003; });
  const Comparison comparison = compared(input, back, {.operation = Operation::roundtrip}, {input});
  EXPECT_EQ(cause_names(comparison), "isolated");
  EXPECT_THAT(comparison.causes.at(0).advice, HasSubstr("size of every buffer"));
}

TEST(Programs, WhatNearlyFitsIsAHintAndNoCause) {
  const Array a = photograph({30, 44});
  const Array b =
      transposed(with_noise(mapped(a, [](Complex value, Index /*i*/) { return 1.3 * value; }), 0.01), {1, 0});
  const Comparison comparison = compared(a, b);
  EXPECT_EQ(cause_names(comparison), "unknown");
  EXPECT_THAT(comparison.nearly, ElementsAre(CauseKind::transposed, CauseKind::scale));
}

TEST(Programs, ResultsThatAreNothingButRoundingNeedNoInputToEscapeAMismatch) {
  for (const Shape& shape : {Shape{1000}, Shape{48, 70}, Shape{64, 64}}) {
    for (const Array& signal : {noise(shape, float32), photograph(shape)}) {
      const auto imaginary_part = [&](const Axes& axes, const Shape& roll) {
        const Array back =
            computed({.operation = Operation::roundtrip, .axes = axes, .transform = Transform::c2c},
                     {rolled(signal, roll)});
        return Array::generate(shape, float32, [&](Index i) { return back[i].imag(); });
      };
      const Axes axes = all_axes(signal.rank());
      const Comparison comparison = compared(imaginary_part(axes, Shape(shape.size(), 0)),
                                             imaginary_part(axes, Shape(shape.size(), 3)), nothing_stated);
      EXPECT_NE(comparison.verdict(), Verdict::mismatch) << comparison_text(comparison);
    }
  }
  const Array small = mapped(noise({48, 70}), [](Complex value, Index /*i*/) { return 1e-6 * value; });
  EXPECT_EQ(cause_names(compared(small, rolled(small, {24, 35}), nothing_stated)), "shift");
  EXPECT_EQ(compared(small, with_element(small, 7, 3e-4), nothing_stated).verdict(), Verdict::mismatch);
}

TEST(Accepting, UndoesConventionsAndHidesNothingElse) {
  const Array a = noise({16, 24});
  const auto times = [&](double factor) {
    return mapped(rolled(jittered(a), {8, 12}), [=](Complex value, Index /*i*/) { return value * factor; });
  };
  const Comparison both = accepting({CauseKind::scale, CauseKind::shift}, a, times(384));
  EXPECT_EQ(both.verdict(), Verdict::rounding);
  EXPECT_EQ(both.accepted.size(), 2);
  EXPECT_EQ(cause_names(accepting({CauseKind::shift}, a, times(384))), "scale");
  EXPECT_EQ(cause_names(accepting({CauseKind::scale, CauseKind::shift}, a, times(1.03))), "scale");
  EXPECT_EQ(cause_names(accepting({CauseKind::scale, CauseKind::shift}, a, with_element(times(-2), 5, 30))),
            "isolated");
  EXPECT_EQ(accepting({CauseKind::scale, CauseKind::shift}, a, with_element(times(2), 5, NAN)).verdict(),
            Verdict::mismatch);
}

TEST(Accepting, PassesNoValueThatItCannotCheck) {
  const Array input = photograph({32, 40});
  const Experiment box{.kernel = "box:3"};
  const Array circular = computed(box, {input}).with_metadata({});
  const Array linear = computed({.kernel = "box:3", .mode = Mode::same}, {input}).with_metadata({});
  const auto with_input = [&](const Array& b) {
    return comparison_of({.experiment = box,
                          .operands = {input},
                          .sides = {file_run("a", circular), file_run("b", b)},
                          .accepted = {CauseKind::wrap_around}});
  };
  EXPECT_EQ(with_input(linear).verdict(), Verdict::rounding);
  const Array garbage = mapped(
      linear, [&](Complex value, Index i) { return std::abs(value - circular[i]) > 1 ? 12345 : value; });
  EXPECT_FALSE(passes(with_input(garbage).verdict()));
  EXPECT_THAT(accepting({CauseKind::wrap_around}, circular, linear).all_left_out(),
              ElementsAre(HasSubstr("border was not compared")));

  const Array offsets = mapped(circular, [](Complex value, Index i) {
    return value + (i % 2 == 0 ? 100 : 60) * std::floor(i / 40.0);
  });
  EXPECT_EQ(accepting({CauseKind::non_hermitian}, circular, offsets).verdict(), Verdict::inconclusive);
}

TEST(NumberFormats, HalfPrecisionPassesItsRoundingAndNoGain) {
  const Array input = noise({8, 8, 16});
  const TransformSpec spec{.axes = {0, 1, 2}, .lengths = input.shape()};
  const Array right = direct_transform(input, spec, float32_format);
  for (const NumberFormat& format : {float16_format, bfloat16_format}) {
    const Array coarse = direct_transform(rounded_to(input, format), spec, format);
    EXPECT_EQ(compared(right, coarse, in_format(format), {input}).verdict(), Verdict::rounding);
    EXPECT_EQ(cause_names(compared(right, coarse)), "reduced-precision");
    const Comparison both = compared(rounded_to(right, format), coarse, nothing_stated);
    EXPECT_EQ(both.verdict(), Verdict::rounding);
    EXPECT_THAT(both.assumed, ElementsAre("--precision " + option_name(format)));
  }
  const Array louder = direct_transform(
      mapped(input, [](Complex value, Index /*i*/) { return 1.03 * value; }), spec, float16_format);
  EXPECT_EQ(cause_names(compared(right, louder, in_format(float16_format))), "scale");
}

TEST(NumberFormats, FixedPointIsNotBlamedOnFloat16) {
  const Array exact = mapped(noise({256}), [](Complex value, Index /*i*/) { return 300.0 * value; });
  const auto saved = [&](std::uint64_t seed) {
    return rounded_to(with_noise(exact, 0.004, seed), whole_number_format)
        .with_metadata({.stored_as = "int16"});
  };
  EXPECT_THAT(explanation(compared(saved(1), saved(2))), HasSubstr("whole numbers"));
  EXPECT_EQ(compared(exact, saved(2)).verdict(), Verdict::inconclusive);
  EXPECT_EQ(compared(saved(1), saved(2), in_format(q15_format)).verdict(), Verdict::rounding);
  EXPECT_EQ(
      cause_names(compared(saved(1), with_element(saved(2), 9, 2000).with_metadata({.stored_as = "int16"}))),
      "isolated");
}

}  // namespace
}  // namespace fftscope::test
