#include "tests/support/steps.hpp"

#include "core/capture/capture.hpp"
#include "core/report/step_wording.hpp"
#include "core/run/steps/chain.hpp"
#include "core/run/steps/sample_positions.hpp"
#include "core/view/scattered_samples.hpp"

namespace fftscope::test {
namespace {

std::string refusal_of_steps(const std::vector<std::string>& steps,
                             const Operands& operands = {noise({40, 48}, float32)}) {
  return error_of([&] { Chain(with_steps(steps), operands); });
}

TEST(StepTexts, ReadBackAsTheyAreWritten) {
  for (const char* text : {"convolve my psf.npy::psf", "wiener gaussian:2 1e-05",
                           "richardson-lucy a b.tif 20", "filter k < 0.1 ? 1 : 0", "ifft", "nufft radial:64",
                           "gridding", "gridding 64x32", "nufft-adjoint t.cfl 8x8x8", "bandpass 0.1 0.3",
                           "noise 0.5 7 in all,2", "erase 0.02 0.1,-0.2 0.3,0", "undersample 2 1", "hann"})
    EXPECT_EQ(ExperimentStep::parse(text).text(), text);
  EXPECT_EQ(ExperimentStep::parse("  Wiener\tbox:3   0.5 ").text(), "wiener box:3 0.5");
  const Experiment experiment = with_steps({"fft", "hann"});
  EXPECT_EQ(experiment_from_json(experiment_to_json(experiment)), experiment);
}

TEST(StepFigures, AreNotThoseOfALastPartThatOnlyCopies) {
  const Comparison comparison =
      comparison_of({with_steps({"filter exp(-k*k)"}), {noise({12, 10}, float32)}, {"fftw"}});
  EXPECT_GT(reported_assessment(comparison, *comparison.deciding()).value().difference.relative_l2(), 1e-8);
}

TEST(StepTexts, ThatAreWrongSayWhatToWrite) {
  EXPECT_THAT(refusal_of_steps({"wiener gaussian:2"}), HasSubstr("wiener KERNEL BALANCE"));
  EXPECT_THAT(refusal_of_steps({"richardson-lucy gaussian:2 2.5"}), HasSubstr("1 to 1000 iterations"));
  EXPECT_THAT(refusal_of_steps({"lowpass 0.1 0.2"}), HasSubstr("lowpass RADIUS"));
  EXPECT_THAT(refusal_of_steps({"gridding t.cfl 32:32:1"}), HasSubstr("256x256"));
  EXPECT_THAT(refusal_of_steps({"blur 2"}), HasSubstr("convolve"));
}

TEST(Formulas, ThatCannotBeReadAreMarkedWhereTheyGoWrong) {
  EXPECT_THAT(refusal_of_steps({"filter exp(-r^2)"}), HasSubstr("character 6, marked here: exp(- >>> r^2)"));
  EXPECT_THAT(refusal_of_steps({"filter 2 pi*kx"}), HasSubstr("2  >>> pi*kx"));
  EXPECT_THAT(refusal_of_steps({"filter k*(1+k"}), HasSubstr("closing bracket"));
  EXPECT_THAT(refusal_of_steps({"filter 0,5*k"}), HasSubstr("0 >>> ,5*k"));
  EXPECT_THAT(refusal_of_steps({"filter 0.1 < k < 0.3"}), HasSubstr("cannot be chained"));
  EXPECT_THAT(refusal_of_steps({"filter k = 0"}), HasSubstr("k  >>> = 0"));
}

TEST(Steps, ThatCannotRunNameTheCause) {
  EXPECT_THAT(refusal_of_steps({"hann", "filter 1/k"}),
              HasSubstr("Step 2, filter 1/k, cannot run. The formula is not finite at kx = 0, ky = 0."));
  EXPECT_THAT(refusal_of_steps({"filter exp(400*k)"}), HasSubstr("overflow complex64"));
  EXPECT_THAT(refusal_of_steps({"filter kz"}), HasSubstr("names kz"));
  EXPECT_THAT(refusal_of_steps({"wiener box:4 0"}),
              HasSubstr("no inverse, since its spectrum is zero to within rounding at kx = 0.25"));
  EXPECT_THAT(refusal_of_steps({"fft", "richardson-lucy box:3 2"}), HasSubstr("Its input is k-space"));
  EXPECT_THAT(refusal_of_steps({"nufft radial:8", "hann"}), HasSubstr("put a gridding step before it"));
  EXPECT_THAT(refusal_of_steps({"convolve k"}, {noise({8}), {}, {{"k", with_element(noise({3}), 1, NAN)}}}),
              HasSubstr("NaN or Inf in 1 element"));
}

TEST(Trajectories, ThatDoNotFitSayHow) {
  const Array spokes = radial_trajectory(5, {32, 32});
  const auto refusal = [](const Array& trajectory, const std::string& shape = "32x32",
                          const Shape& data = {2, 5, 64}) {
    return refusal_of_steps({"gridding t " + shape}, {noise(data), {}, {{"t", trajectory}}});
  };
  EXPECT_EQ(refusal(spokes), "");
  EXPECT_EQ(refusal(spokes, ""), "");
  EXPECT_THAT(refusal(spokes, "32x32", {2, 64, 5}), HasSubstr("must end in 5x64, and that is 2x64x5"));
  EXPECT_THAT(refusal(spokes, "16x16"), HasSubstr("a picture of 16x16 ends at 8"));
  EXPECT_THAT(refusal(scaled(spokes, 1.0 / 32)), HasSubstr("cycles or radians per sample"));
  EXPECT_THAT(refusal(with_element(spokes, 2, 1)), HasSubstr("varies along kz"));
  EXPECT_THAT(refusal(with_element(spokes, 3, NAN)), HasSubstr("at [0, 1, 0]"));
  EXPECT_THAT(refusal(transposed(spokes, {2, 0, 1})), HasSubstr("its last axis must hold kx"));
  EXPECT_THAT(refusal_of_steps({"gridding"}), HasSubstr("comes with no trajectory"));
}

TEST(Trajectories, KeepFramesApartFromSpokesAndCoils) {
  const Array frames =
      radial_trajectory(4, {8, 8}).with_metadata({.roles = {AxisRole::time, AxisRole::none, AxisRole::none}});
  const Chain one_spoke_each(with_steps({"gridding t 8x8"}), {noise({4, 4, 16}), {}, {{"t", frames}}});
  EXPECT_EQ(one_spoke_each.parts.back().output.outline.shape(), (Shape{4, 4, 8, 8}));
  const Array coils =
      noise({4, 8, 8}).with_metadata({.roles = {AxisRole::coil, AxisRole::none, AxisRole::none}});
  EXPECT_THAT(refusal_of_steps({"nufft t"}, {coils, {}, {{"t", frames}}}),
              HasSubstr("frames where the data has its coils"));
}

TEST(Samples, AreNotTakenForAGrid) {
  EXPECT_THAT(refusal_of_steps({"ifft"}, {result_of_steps({"nufft radial:5"}, noise({8, 8}))}),
              HasSubstr("lie on no grid"));
}

TEST(Steps, OfNoiseEachAddTheirOwn) {
  const Array ones = make_pattern(Pattern::ones, {64, 64});
  const Array added = mapped(result_of_steps({"noise 0.1", "noise 0.1"}, ones),
                             [](Complex value, Index /*i*/) { return value - 1.0; });
  EXPECT_NEAR(magnitude_of(added).l2 / 64, 0.1 * std::numbers::sqrt2, 0.01);
}

TEST(Samples, AreShownWhereTheyLie) {
  const Array kspace =
      scattered_samples(result_of_steps({"nufft radial:1"}, make_pattern(Pattern::impulse, {8, 8})));
  ASSERT_EQ(kspace.shape(), (Shape{8, 8}));
  for (Index bin = 0; bin < kspace.size(); ++bin)
    EXPECT_NEAR(modulus(kspace[bin]), bin / 8 == 4 ? 1 : 0, 1e-4);
}

TEST(Steps, ThatMagnifyRoundingStillPassAndShowTheFinalDifference) {
  const Comparison comparison = comparison_of({with_steps({"convolve gaussian:3", "wiener gaussian:3 1e-14"}),
                                               {photograph({64, 64})},
                                               {"fftw", "reference"}});
  EXPECT_EQ(comparison.verdict(), Verdict::rounding);
  EXPECT_GT(final_difference(comparison), 0.01);
  EXPECT_THAT(explanation(comparison), HasSubstr("magnify"));
  EXPECT_LT(comparison.timeline.steps.back().measure.limit, 1e-5);
}

TEST(Steps, WhoseValuesAreNotFiniteAreInconclusiveFromThere) {
  const Comparison comparison = comparison_of({with_steps({"hann", "filter 1e30", "filter 1e30", "hann"}),
                                               {photograph({16, 16})},
                                               {"fftw", "reference"}});
  EXPECT_EQ(comparison.verdict(), Verdict::inconclusive);
  EXPECT_THAT(explanation(comparison), testing::AllOf(HasSubstr("begins in step 3"), HasSubstr("overflow")));
}

class StoredSteps : public testing::Test {
 protected:
  StoredSteps() {
    const std::string kernel = "/home/someone/psf.npy";
    ArrayRequest request{with_steps({"richardson-lucy " + kernel + " 3", "nufft radial:9", "gridding"}),
                         {photograph({20, 24}), {}, {{kernel, photograph({3, 3})}}},
                         {"fftw", "reference"}};
    request.keeps_stages = true;
    write_capture(folder.path("steps.h5"), capture_of(comparison_of(request)));
    capture = read_capture(folder.path("steps.h5"));
  }

  TempFolder folder;
  Capture capture;
};

TEST_F(StoredSteps, AreJudgedAgainAndReplayedWithoutTheirFolders) {
  EXPECT_THAT(folder.read("steps.h5"), Not(HasSubstr("someone")));
  ArrayRequest request = capture_request(capture);
  EXPECT_EQ(comparison_of(request).verdict(), Verdict::rounding);
  request.sides = {request.sides.front(), "fftw"};
  EXPECT_EQ(comparison_of(request).verdict(), Verdict::identical);
}

TEST_F(StoredSteps, ShowAFaultInAnyPart) {
  const Chain chain(capture.experiment, capture.operands);
  for (std::size_t part = 0; part < chain.parts.size(); ++part) {
    Capture faulty = capture;
    fftscope::Run& run = faulty.runs.front();
    Array& output =
        (part < run.earlier_parts.size() ? run.earlier_parts[part] : run.stages).at(Stage::output).values;
    output = with_element(output, 50, output[50] + 1e-3 * magnitude_of(output).peak);
    const Comparison comparison = comparison_of(capture_request(faulty));
    EXPECT_EQ(comparison.verdict(), Verdict::mismatch) << chain.parts[part].name;
    EXPECT_EQ(comparison.steps->part, part);
  }
}

TEST_F(StoredSteps, HaveTheirReferenceComputedAgain) {
  Array& stored = capture.runs.back().stages.at(Stage::output).values;
  stored = scaled(stored, 2);
  EXPECT_LT(final_difference(comparison_of(capture_request(capture))), 1e-5);
}

TEST_F(StoredSteps, EarnNoPassIfAPartIsMissing) {
  Capture lacking = capture;
  lacking.runs.front().earlier_parts.at(5).clear();
  EXPECT_EQ(comparison_of(capture_request(lacking)).verdict(), Verdict::inconclusive);
  capture.runs.front().stages.clear();
  EXPECT_EQ(comparison_of(capture_request(capture)).verdict(), Verdict::inconclusive);
}

}  // namespace
}  // namespace fftscope::test
