/// Tones, masks and tables, on which a wrong reading or a wrong cause can fit by chance.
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
  EXPECT_THAT(explanation(compared(table(1), table(2))), HasSubstr("Column 1 is far weaker"));
  EXPECT_EQ(compared(table(1), with_element(table(1), 7, table(1)[7] * 1.0000002)).verdict(),
            Verdict::rounding);
}

TEST(SparseData, MasksOfRoundingNoiseProveNoCause) {
  const auto mask = [](Index offset) {
    return of_index({256}, float32,
                    [=](Index i) { return i % 16 < 8 || (i + offset) % 7 % 5 == i / 16 % 2 ? 1 : 0; });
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
