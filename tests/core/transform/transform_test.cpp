#include "core/array/statistics.hpp"
#include "core/run/single_transform.hpp"
#include "core/transform/element_probe.hpp"
#include "core/transform/exact_transform.hpp"
#include "core/transform/kept.hpp"
#include "tests/support/conventions.hpp"
#include "tests/support/direct.hpp"

namespace fftscope::test {
namespace {

TEST(Transforms, TheReferenceAndTheProbeEqualTheDefinitions) {
  Dice dice(1);
  for (int trial = 0; trial < 600; ++trial) {
    auto [input, spec] = draw_transform(dice);
    SCOPED_TRACE(DrawnTransform({input, spec}).description());
    if (spec.keep == Keep::phase) spec.keep = Keep::complex;
    const Array exact = exact_transform(input, spec);
    EXPECT_LT(relative_error(direct_transform(input, spec), kept_result(exact, spec)), 1e-12);
    const Index at = dice.between(0, exact.size() - 1);
    EXPECT_LT(std::abs(ElementProbe(input).transformed_at(spec, unravel(at, exact.shape())) - exact[at]),
              1e-12 * magnitude_of(exact).peak);
  }
}

TEST(Transforms, TheEnginesFollowEveryConventionThatTheyOffer) {
  Dice dice(2);
  int offered = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const DrawnTransform drawn = draw_transform(dice);
    const Experiment experiment =
        completed_by({.operation = Operation::unknown}, drawn.spec, drawn.input.shape());
    if (experiment.operation > Operation::ifft || drawn.spec.keep == Keep::phase) continue;
    ++offered;
    EXPECT_LT(relative_error(direct_transform(drawn.input, drawn.spec), computed(experiment, {drawn.input})),
              1e-5)
        << drawn.description();
  }
  EXPECT_GT(offered, 200);
}

TEST(Transforms, AnOrthogonalDctOrDstKeepsTheNorm) {
  const Array input = noise({11}, float64);
  for (int kind = static_cast<int>(TransformKind::dct1); kind <= static_cast<int>(TransformKind::dst4);
       ++kind) {
    TransformSpec spec{static_cast<TransformKind>(kind), Direction::forward, {0}, {11}, Norm::ortho};
    spec.orthogonalize = ways_to_orthogonalize(spec.kind, spec.norm).front();
    const Array result = exact_transform(input, spec);
    EXPECT_NEAR(magnitude_of(result).l2, magnitude_of(input).l2, 1e-13) << kind;
    EXPECT_LT(relative_error(input, exact_transform(result, spec.inverse())), 1e-14) << kind;
  }
}

}  // namespace
}  // namespace fftscope::test
