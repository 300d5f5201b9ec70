#include "core/array/spectrum.hpp"
#include "core/diagnosis/filter_screen.hpp"
#include "core/diagnosis/recompute.hpp"
#include "tests/core/diagnosis/faults.hpp"

namespace fftscope::test {
namespace {

class InjectedFault : public testing::TestWithParam<NamedFault> {};

TEST_P(InjectedFault, GetsItsNameBackOnEitherSide) {
  const char* asked = std::getenv("FFTSCOPE_TEST_TRIALS");
  const Index trials = asked != nullptr ? to_integer(asked).value_or(1) : 12;
  Dice dice(41);
  for (Index trial = 0; trial < trials; ++trial) {
    const Injection injection = GetParam().inject(dice);
    const std::size_t faulty_side = trial % 2;
    std::array sides{injection.right.with_metadata({}), injection.right.with_metadata({})};
    sides.at(faulty_side) = injection.wrong.with_metadata({});
    const Comparison comparison = compared(sides[0], sides[1], injection.experiment, injection.operands);
    EXPECT_EQ(cause_names(comparison), GetParam().causes)
        << "trial " << trial << ", " << format_shape(injection.right.shape()) << " "
        << injection.right.type().name() << "\n"
        << comparison_text(comparison);
    if (!injection.operands.input.empty()) {
      EXPECT_THAT(comparison.at_fault(), ElementsAre(faulty_side));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Causes, InjectedFault, testing::ValuesIn(named_faults()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(OtherConventions, InjectedFault, testing::ValuesIn(convention_faults()),
                         testing::PrintToStringParamName());

INSTANTIATE_TEST_SUITE_P(SpectralCode, InjectedFault, testing::ValuesIn(spectral_faults()),
                         testing::PrintToStringParamName());

std::string first_detail(const Array& a, const Array& b) { return compared(a, b).causes.at(0).detail; }

TEST(Causes, AreToldInTheUsersTerms) {
  const Array a = noise({64, 96});
  EXPECT_THAT(first_detail(a, mapped(a, [](Complex value, Index /*i*/) { return value * 6144.0; })),
              HasSubstr("B is A × 6144, which is N"));
  EXPECT_THAT(first_detail(a, mapped(a, [](Complex value, Index /*i*/) { return value / 96.0; })),
              HasSubstr("length of one axis"));
  EXPECT_THAT(first_detail(a, scaled(a, full_turn * full_turn)), HasSubstr("which is 4π²"));
  const Array wide = noise({64, 96}, complex128);
  EXPECT_THAT(first_detail(wide, scaled(wide, 1 - 2.24e-8)), HasSubstr("× (1 - 2.24e-8)"));
  EXPECT_THAT(first_detail(a, rolled(a, {32, 48})), HasSubstr("[32, 48], which is an fftshift"));
  EXPECT_THAT(first_detail(a, rolled(a, {0, -1})), HasSubstr("[0, -1], which is one pixel"));
  EXPECT_THAT(first_detail(a, with_element(a, 200, 9)), HasSubstr("only at [2, 8]"));
  EXPECT_THAT(first_detail(mapped(a, [](Complex value, Index i) { return i < 3072 ? value : 0; }), a),
              HasSubstr("A is zero in 3072 elements of [32:64, :], which is part 2 of 2"));
  const Array eight = noise({8});
  EXPECT_THAT(first_detail(eight, array_of({8},
                                           {eight[0], eight[4], eight[2], eight[6], eight[1], eight[5],
                                            eight[3], eight[7]},
                                           complex64)),
              HasSubstr("bit-reversed"));
}

TEST(Causes, SymmetricDataSaysThatSeveralFit) {
  const Array spectrum =
      computed({.operation = Operation::fft, .transform = Transform::c2c}, {noise({10, 12}, float32)});
  const Comparison comparison =
      compared(spectrum, mapped(spectrum, [](Complex value, Index /*i*/) { return std::conj(value); }));
  EXPECT_EQ(cause_names(comparison), "conjugate");
  EXPECT_THAT(comparison.causes[0].detail, HasSubstr("reversed would fit too"));
}

TEST(Causes, AWrongZeroBinIsNotATinyScale) {
  const Array spectrum = computed({.operation = Operation::fft}, {photograph({64, 64})});
  EXPECT_EQ(cause_names(compared(spectrum, with_element(jittered(spectrum), 0, spectrum[0] * 1.005))),
            "zero-frequency");
}

TEST(Causes, AScaleIsFoundWhenHalfTheArrayIsFiller) {
  const Array a = noise({24, 28});
  const Array b = mapped(a, [](Complex value, Index i) { return i < 300 ? value * 0.37 : 7.5; });
  EXPECT_EQ(cause_names(compared(a, b)), "partly-written+scale");
}

TEST(Causes, ABadElementOnAnEdgeIsNotAShift) {
  const Array a = noise({16, 13});
  const Array mirrored = IndexMap::mirroring(a.shape(), {0, 1}).gather(a);
  EXPECT_EQ(cause_names(compared(a, with_element(mirrored, 5, 9))), "isolated+reversed");
}

TEST(Causes, TinyUnrelatedArraysGetNoName) {
  for (Index size = 1; size < 40; ++size) {
    for (const ElementType type : {float32, complex64})
      EXPECT_EQ(cause_names(compared(noise({size}, type, size), noise({size}, type, 99))), "") << size;
  }
}

TEST(Causes, ALargeArrayIsTransformedOnlyIfItMayBeFiltered) {
  const Shape shape{1100, 1000};
  const Array values = noise(shape, complex64, 1);
  const auto is_ruled_out = [&](const Array& other) {
    return are_plainly_not_filtered(
        Evidence({.expected = values, .actual = other, .format = float32_format}, {}), {0, 1});
  };
  const Array spectrum = forward_dft(values, {0, 1});
  const auto filtered = [&](const std::function<Complex(double)>& gain) {
    const auto bin = [&](Complex value, Index i) {
      return value * gain(signed_frequency(i % shape[1], shape[1]));
    };
    return converted(inverse_dft(mapped(spectrum, bin), {0, 1}), complex64);
  };
  EXPECT_TRUE(is_ruled_out(noise(shape, complex64, 2)));
  EXPECT_FALSE(is_ruled_out(filtered([](double k) { return std::abs(k) < 300 ? 1 : 0; })));
  EXPECT_FALSE(is_ruled_out(filtered([](double k) { return Complex(0, k / 100); })));
  EXPECT_FALSE(is_ruled_out(filtered([](double k) { return std::polar(1.0, 1e-4 * k * k); })));
}

TEST(Causes, TheUndoLeavesTwoArraysThatPass) {
  const Array a = noise({20, 30});
  const Comparison comparison = compared(a, rolled(jittered(a), {3, 7}));
  ASSERT_TRUE(comparison.undone.has_value());
  EXPECT_EQ(compared(comparison.undone->expected, comparison.undone->actual).verdict(), Verdict::rounding);
}

TEST(Causes, TheSearchCanBeCancelled) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(diagnose({noise({64}), noise({64}, complex64, 2)}, stop.get_token()), Cancelled);
}

}  // namespace
}  // namespace fftscope::test
