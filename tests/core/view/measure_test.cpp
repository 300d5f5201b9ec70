#include "core/view/measure/fit.hpp"
#include "core/view/measure/ring_correlation.hpp"
#include "core/view/measure/similarity.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {
namespace {

TEST(Similarity, IsScikitImages) {
  // From scikit-image 0.19.3, with data_range the truth's, and channel_axis=2 for the last shape.
  for (const auto& [shape, expected] :
       std::vector<std::pair<Shape, Similarity>>{{{50}, {0.1654974820, 0.9628333855, 23.040286030}},
                                                 {{23, 31}, {0.1692905896, 0.9637042563, 22.871354948}},
                                                 {{9, 12, 10}, {0.1706410221, 0.9582419073, 22.780497879}},
                                                 {{20, 16, 3}, {0.1699099881, 0.9624212918, 22.814094491}}}) {
    const Array truth = Array::generate(shape, float64, [](Index i) { return std::sin(0.37 * i) + i % 5; });
    const Similarity found = similarity_of(truth, mapped(truth, [](Complex value, Index i) {
                                             return 0.9 * value + 0.5 * std::cos(1.1 * i * i);
                                           }));
    EXPECT_NEAR(found.nrmse, expected.nrmse, 1e-9);
    EXPECT_NEAR(found.ssim, expected.ssim, 1e-9);
    EXPECT_NEAR(found.psnr, expected.psnr, 1e-8);
  }
}

TEST(Similarity, CountsComplexDataByItsMagnitudeAndSaysWhatIsUndefined) {
  const Array truth = noise({9, 9});
  const Similarity turned =
      similarity_of(truth, mapped(truth, [](Complex value, Index /*i*/) { return -value; }));
  EXPECT_EQ(turned.nrmse, 0);
  EXPECT_EQ(turned.psnr, INFINITY);
  EXPECT_TRUE(std::isnan(similarity_of(noise({3, 3}), noise({3, 3})).ssim));
  EXPECT_THAT(error_of([&] { similarity_of(truth, noise({9, 8})); }), HasSubstr("9x9 and 9x8"));
}

TEST(Similarity, FindsRealValuesEqualToTheSameAsComplexOnes) {
  const Array signed_values = noise({9, 9}, float32);
  const Array as_complex = converted(signed_values, complex64);
  EXPECT_EQ(similarity_of(signed_values, as_complex).nrmse, 0);
  EXPECT_NEAR(fit_to(signed_values, as_complex, {.scale = true}).scale.value_or(0), 1, 1e-12);
}

TEST(Fit, FindsAndUndoesScalePhaseAndShift) {
  Dice dice(5);
  for (int trial = 0; trial < 20; ++trial) {
    Shape shape(dice.between(1, 3));
    std::vector<double> shift;
    for (Index& length : shape) {
      length = dice.between(24, 31);
      shift.push_back(dice.between(-250, 250) / 100.0);
    }
    const auto blob = [&](Complex gain, double moved) {
      return Array::generate(shape, complex128, [&](Index i) {
        const Shape at = unravel(i, shape);
        double square = 0;
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
          square += std::pow(at[axis] - 12 - moved * shift[axis], 2);
        return gain * std::exp(-square / 6);
      });
    };
    const Fit fit =
        fit_to(blob(1, 0), blob(std::polar(1.7, -0.8), 1), FitChoice::parse("Scale, phase,shift"));
    EXPECT_NEAR(fit.scale.value(), 1.7, 1e-5);
    EXPECT_NEAR(fit.phase.value(), -0.8, 1e-5);
    EXPECT_THAT(fit.shift, testing::Pointwise(testing::DoubleNear(1e-4), shift));
    EXPECT_LT(relative_error(blob(1, 0), fit.aligned), 1e-4);
  }
}

TEST(Fit, RefusesNanAndUnknownParts) {
  EXPECT_THAT(error_of([] { fit_to(noise({9}), with_element(noise({9}), 2, NAN), {.scale = true}); }),
              HasSubstr("NaN"));
  EXPECT_THAT(error_of([] { FitChoice::parse("rotation"); }), HasSubstr("use scale, phase or shift"));
}

TEST(RingCorrelation, FallsWhereTheErrorsSpectrumRises) {
  const Array truth = noise({64, 64});
  const Array stray = computed({.operation = Operation::roundtrip, .edits = {{Edit::Kind::highpass, 0.25}}},
                               {noise({64, 64}, complex64, 9)});
  const Array test = mapped(truth, [&](Complex value, Index i) { return value + 30.0 * stray[i]; });
  const std::vector<double> rings = ring_correlation(truth, test);
  ASSERT_EQ(rings.size(), 33);
  for (std::size_t ring = 0; ring < 16; ++ring) EXPECT_NEAR(rings[ring], 1, 1e-4);
  for (std::size_t ring = 17; ring < 33; ++ring) EXPECT_LT(std::abs(rings[ring]), 0.3);
  const Array spectrum = error_spectrum(truth, test);
  EXPECT_LT(magnitude_of(cropped(spectrum, {24, 24}, {16, 16})).peak, 1e-5 * magnitude_of(spectrum).peak);
}

}  // namespace
}  // namespace fftscope::test
