// Results under every convention, judged with nothing stated.

#include <fmt/format.h>

#include "core/transform/exact_transform.hpp"
#include "core/transform/kept.hpp"
#include "tests/support/comparisons.hpp"
#include "tests/support/conventions.hpp"
#include "tests/support/direct.hpp"

namespace fftscope::test {
namespace {

constexpr int drawn_pairs = 2000;

/// One result from FFTW in higher precision, and one from direct sums that are rounded after each axis.
std::array<Array, 2> correct_pair(const DrawnTransform& drawn) {
  const Precision precision = drawn.input.type().precision;
  const Array direct = direct_transform(drawn.input, drawn.spec, format_of(precision));
  const Array exact =
      kept_result(exact_transform(drawn.input, drawn.spec, wider_than(precision)), drawn.spec);
  return {converted(exact, direct.type()).with_metadata({}), direct};
}

Comparison judged_unaided(EnginePool& pool, const std::array<Array, 2>& pair, const Array& input) {
  return comparison_of(
      pool, {{.operation = Operation::unknown}, {input}, {file_run("a", pair[0]), file_run("b", pair[1])}});
}

TEST(Conventions, NoCorrectPairIsAMismatch) {
  EnginePool pool;
  Dice dice(12);
  int inconclusive_alone = 0;
  for (int trial = 0; trial < drawn_pairs; ++trial) {
    const DrawnTransform drawn = draw_transform(dice);
    const auto pair = correct_pair(drawn);
    const Comparison with_input = judged_unaided(pool, pair, drawn.input);
    EXPECT_TRUE(passes(with_input.verdict())) << trial << ": " << drawn.description() << "\n"
                                              << comparison_text(with_input);
    const Comparison alone = judged_unaided(pool, pair, {});
    EXPECT_NE(alone.verdict(), Verdict::mismatch) << trial << ": " << drawn.description() << "\n"
                                                  << comparison_text(alone);
    inconclusive_alone += alone.verdict() == Verdict::inconclusive ? 1 : 0;
  }
  EXPECT_LT(inconclusive_alone, drawn_pairs / 50);
  fmt::print("conventions: without the input, {} of {} correct pairs are inconclusive\n", inconclusive_alone,
             drawn_pairs);
}

struct PlantedFault {
  CauseKind kind;
  Array values;
};

PlantedFault planted_in(const Array& right, Dice& dice) {
  const CauseKind kind =
      right.is_complex() && dice.between(0, 2) == 0
          ? dice.pick({CauseKind::conjugate, CauseKind::real_imag_swapped})
          : dice.pick({CauseKind::isolated, CauseKind::isolated, CauseKind::scale, CauseKind::shift,
                       CauseKind::partly_written, CauseKind::not_written, CauseKind::non_finite});
  const Index at = dice.between(0, right.size() - 1);
  const double peak = magnitude_of(right).peak;
  const double size = dice.pick({0.01, 0.3, 2.7});
  // Short of the half, where zeros would be the rest of a real transform's buffer.
  const Index written = right.size() * dice.between(25, 45) / 100;
  Shape roll(right.rank(), 0);
  roll[dice.between(0, right.rank() - 1)] = dice.pick({1, -1});
  if (kind == CauseKind::shift) return {kind, rolled(right, roll)};
  return {kind, mapped(right, [&](Complex value, Index i) -> Complex {
            if (kind == CauseKind::conjugate) return std::conj(value);
            if (kind == CauseKind::real_imag_swapped) return {value.imag(), value.real()};
            if (kind == CauseKind::isolated) return i == at ? value + size * peak : value;
            if (kind == CauseKind::scale) return value * (1 + size);
            if (kind == CauseKind::partly_written) return i < written ? value : 0;
            if (kind == CauseKind::non_finite) return i == at ? NAN : value;
            return 0;
          })};
}

TEST(Conventions, APlantedFaultGetsNoWrongNameAndNoWrongSide) {
  EnginePool pool;
  Dice dice(13);
  int named = 0;
  int blamed = 0;
  int other_conventions = 0;
  for (int trial = 0; trial < drawn_pairs; ++trial) {
    const DrawnTransform drawn = draw_transform(dice);
    auto pair = correct_pair(drawn);
    const std::size_t faulty = trial % 2;
    const PlantedFault fault = planted_in(pair.at(faulty), dice);
    pair.at(faulty) = fault.values;
    const Comparison comparison = judged_unaided(pool, pair, drawn.input);
    SCOPED_TRACE(fmt::format("{}: {} in side {} of {}\n{}", trial, name_of(fault.kind), faulty,
                             drawn.description(), comparison_text(comparison)));
    ASSERT_EQ(comparison.verdict(), Verdict::mismatch);
    // One wrong element can happen to be the zero bin or the Nyquist bin.
    const std::string names = cause_names(comparison);
    const bool is_special_bin =
        fault.kind == CauseKind::isolated && (names == "zero-frequency" || names == "nyquist");
    EXPECT_TRUE(names == name_of(fault.kind) || names == "unknown" || is_special_bin) << names;
    named += names == name_of(fault.kind) || is_special_bin ? 1 : 0;
    // Such a fault can turn a result into exactly that of another convention. Then no side is called wrong.
    if (comparison.blame != Comparison::Blame::by_measurement) {
      EXPECT_THAT(fault.kind, testing::AnyOf(CauseKind::conjugate, CauseKind::shift));
      EXPECT_THAT(headline(comparison), Not(HasSubstr("wrong")));
      ++other_conventions;
      continue;
    }
    EXPECT_THAT(comparison.at_fault(), ElementsAre(faulty));
    ++blamed;
  }
  EXPECT_GT(blamed, 0.9 * drawn_pairs);
  fmt::print(
      "conventions: of {} faults, {} are named, {} blamed on their side, and {} are another convention\n",
      drawn_pairs, named, blamed, other_conventions);
  EXPECT_GE(named, drawn_pairs * 99 / 100);
}

}  // namespace
}  // namespace fftscope::test
