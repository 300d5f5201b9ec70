#include "tests/support/dumps.hpp"

namespace fftscope::test {
namespace {

Comparison beside(const Array& a, const Array& b, const Array& reference,
                  const std::vector<CauseKind>& accepted = {}) {
  return answered({.results = {{"a", a}, {"b", b}}, .reference = {"exact", reference}, .accepted = accepted});
}

Comparison answer_for(double error_of_a, double error_of_b, const Array& reference = widened_state_at(1)) {
  return beside(disturbed(state_at(1), error_of_a, 2), disturbed(state_at(1), error_of_b, 3), reference);
}

TEST(GivenReference, SidesThatErrAlikeAreRounding) {
  for (const double size : {1e-7, 1e-5, 2e-3})
    EXPECT_EQ(answer_for(size, 3 * size).verdict(), Verdict::rounding) << size;
}

TEST(GivenReference, MayBeFlatAndTakesAxesFromTheEnd) {
  const Array exact = widened_state_at(1);
  EXPECT_EQ(answer_for(1e-5, 2e-5, exact.reshaped({exact.size()})).verdict(), Verdict::rounding);
  ArrayRequest request{
      {.operation = Operation::unknown, .axes = {-1}},
      {},
      {file_run("a", disturbed(state_at(1), 1e-5, 2)), file_run("b", disturbed(state_at(1), 1e-5, 3))}};
  request.reference = {"exact", exact};
  EXPECT_EQ(comparison_of(request).verdict(), Verdict::rounding);
  request.experiment.axes = {1, -1};
  EXPECT_THAT(error_of([&] { comparison_of(request); }), HasSubstr("twice"));
}

TEST(GivenReference, TheSideThatIsFarFurtherIsWrong) {
  EXPECT_THAT(answer_for(1e-5, 5e-3).at_fault(), ElementsAre(1));
  EXPECT_THAT(answer_for(5e-3, 1e-5).at_fault(), ElementsAre(0));
  EXPECT_EQ(answer_for(1e-5, 3e-4).verdict(), Verdict::inconclusive);
}

TEST(GivenReference, ACauseIsProvedWithinTheRoundingOfTheOtherSide) {
  const Array a = disturbed(state_at(1), 1e-4, 2);
  const Array b =
      mapped(disturbed(state_at(1), 1e-4, 3), [](Complex value, Index /*i*/) { return std::conj(value); });
  EXPECT_EQ(beside(a, b, widened_state_at(1)).causes.at(0).name, "conjugate");
  EXPECT_EQ(beside(a, b, widened_state_at(1), {CauseKind::conjugate}).verdict(), Verdict::rounding);
  EXPECT_EQ(beside(a, with_element(a, 3, NAN), widened_state_at(1)).causes.at(0).name, "non-finite");
}

TEST(GivenReference, OneThatCannotJudgeSaysWhy) {
  const Array upcast =
      Array::generate({24, 32}, complex128, [state = state_at(1)](Index i) { return state[i]; });
  const Array shared = disturbed(state_at(1), 2e-3);
  for (const auto& [answer, reason] :
       {std::pair(answer_for(1e-6, 1e-2, state_at(1)), "no more precise"),
        {answer_for(1e-6, 1e-6, upcast), "no more precise"},
        {answer_for(0.03, 0.5), "too far from every result"},
        {answer_for(1e-6, 1e-6, noise({5, 7}, complex128)), "too far from every result"},
        {answer_for(1e-6, 1e-6, with_element(widened_state_at(1), 0, NAN)), "reference has NaN"},
        {beside(shared, disturbed(shared, 1e-6, 8), widened_state_at(1)), "share a bug"}}) {
    EXPECT_EQ(answer.verdict(), Verdict::inconclusive) << reason;
    EXPECT_THAT(comparison_text(answer), HasSubstr(reason));
  }
}

TEST(GivenReference, OneOfAnotherShapeDoesNotBlameALoneResult) {
  const Comparison answer = comparison_of({.experiment = {.operation = Operation::unknown},
                                           .sides = {file_run("a.npy", state_at(1))},
                                           .reference = {"other.npy", noise({5, 7}, complex128)}});
  EXPECT_EQ(answer.verdict(), Verdict::mismatch);
  EXPECT_THAT(answer.at_fault(), IsEmpty());
}

TEST(GivenReference, ASideThatWasComputedInFloat64ShowsNothingOfTheOthersRounding) {
  EXPECT_EQ(answer_for(0, 1e-3).verdict(), Verdict::inconclusive);
}

TEST(GivenReference, ErrorsInOneAmplifiedModeMayDifferByChance) {
  EXPECT_EQ(beside(disturbed(state_at(1), 1e-5), disturbed(state_at(1), 5e-3), widened_state_at(1)).verdict(),
            Verdict::inconclusive);
}

}  // namespace
}  // namespace fftscope::test
