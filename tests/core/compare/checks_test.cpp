#include <thread>

#include "core/compare/sweep.hpp"
#include "core/engine/cufft_builds.hpp"
#include "core/engine/fftw/fftw_engine.hpp"
#include "core/run/bench.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {
namespace {

Comparison against_fftw(const std::string& engine, const Shape& shape,
                        const Experiment& experiment = {.kernel = "sobel-x"}, int executions = 2) {
  return comparison_of({experiment, {photograph(shape, complex64)}, {"fftw", engine}, executions});
}

TEST(Misbehaviour, APlanThatIdlesAfterItsFirstExecutionIsCaught) {
  for (const Placement placement : {Placement::out_of_place, Placement::in_place}) {
    const Experiment experiment{.operation = Operation::fft, .placement = placement};
    const Comparison comparison = against_fftw("injected:idle-repeats", {Index{8} * 163}, experiment, 3);
    EXPECT_EQ(cause_names(comparison), "not-written");
    EXPECT_THAT(comparison.causes[0].detail, HasSubstr("executions 2 and 3 of 3"));
    EXPECT_THAT(comparison.at_fault(), ElementsAre(1));
    EXPECT_TRUE(passes(against_fftw("injected:idle-repeats", {Index{8} * 127}, experiment).verdict()));
  }
}

/// Like the r2c of cuFFT 10.3: only the first execution fills the work area, from which all compute their
/// result.
class StaleWorkArea final : public FftwEngine {
 public:
  void poison_work_area(const PlanKey& /*key*/) override {
    if (work_) poison(*work_);
  }

 protected:
  void transform(const PlanKey& key, Buffer& input, Buffer& output) override {
    FftwEngine::transform(key, input, output);
    output.layout = key.output();
    if (!work_) work_ = clone(output);
    // Negating changes the sign of a NaN, so that no poison survives bit for bit.
    const Array result = mapped(download(*work_), [](Complex value, Index /*i*/) { return -value; });
    std::ranges::copy(result.bytes(), writable(output));
  }

 private:
  BufferPtr work_;
};

TEST(Misbehaviour, APlanThatLivesOffItsLastWorkAreaIsCaught) {
  for (const Placement placement : {Placement::out_of_place, Placement::in_place}) {
    StaleWorkArea engine;
    const Problem problem({.operation = Operation::fft, .placement = placement}, {noise({30}, float64)});
    const std::vector<RepeatFailure> repeat_failures =
        output_stage(problem, engine, {.executions = 2}).repeat_failures;
    ASSERT_EQ(repeat_failures.size(), 1);
    EXPECT_EQ(repeat_failures[0].kind, RepeatFailure::Kind::not_written);
    EXPECT_EQ(repeat_failures[0].execution, 2);
    EXPECT_EQ(repeat_failures[0].count, 16);
  }
}

TEST(Misbehaviour, EachInjectedFaultIsNamedAtTheFirstStageItSpoils) {
  const std::vector<std::tuple<std::string, std::string, Stage>> cases{
      {"stale-block", "not-repeatable", Stage::spectrum},
      {"destroyed-input", "input-overwritten", Stage::spectrum},
      {"unnormalised", "scale", Stage::output},
      {"wrong-direction", "reversed", Stage::spectrum},
      {"gpu-order", "multi-gpu-order", Stage::product},
      {"flipped-kernel", "correlation", Stage::product},
      {"bad-bin", "isolated", Stage::spectrum}};
  for (const auto& [fault, cause, stage] : cases) {
    const Comparison comparison = against_fftw("injected:" + fault, {24, 40});
    EXPECT_EQ(cause_names(comparison), cause) << comparison_text(comparison);
    EXPECT_EQ(comparison.first_mismatch(), stage) << fault;
    EXPECT_THAT(comparison.at_fault(), ElementsAre(1));
  }
}

TEST(Misbehaviour, AnEngineThatFailsLeavesTheOthersUsableAndNoPass) {
  const Comparison comparison = comparison_of({{}, {noise({8, 8})}, {"fftw", "cuda:999"}});
  EXPECT_THAT(comparison.error(), HasSubstr("cuda:999"));
  EXPECT_EQ(comparison.verdict(), Verdict::inconclusive);
  EXPECT_EQ(comparison.runs[0].stages.at(Stage::output).values.shape(), (Shape{8, 8}));
  EXPECT_EQ(comparison.stages.back().sides[0].verdict(), Verdict::rounding);
}

TEST(Comparisons, StagesAreDroppedUnlessTheyAreWanted) {
  ArrayRequest request{{}, {noise({8, 8})}, {"fftw", "opencv"}};
  EXPECT_EQ(comparison_of(request).runs[0].stages.size(), 1);
  request.keeps_stages = true;
  EXPECT_EQ(comparison_of(request).runs[1].stages.size(), 5);
}

TEST(Comparisons, CanBeCancelledAndRunAgain) {
  EnginePool pool;
  const ArrayRequest request{{}, {noise({64, 64})}, {"fftw", "fftw"}};
  std::stop_source stop;
  EXPECT_THROW(run_comparison(pool, request, stop.get_token(),
                              {.status = [&](const std::string&) { stop.request_stop(); }}),
               Cancelled);
  EXPECT_EQ(run_comparison(pool, request).verdict(), Verdict::identical);
}

TEST(Comparisons, NeitherCancellingNorQuittingWaitsForAnEngineThatIsStuck) {
  const auto released = std::make_shared<std::atomic<bool>>(false);
  {
    EnginePool pool;
    pool.worker("fftw")->post([released](Engine&, Pipeline&) { released->wait(false); },
                              [](const std::exception_ptr&) {});
    std::stop_source stop;
    const std::jthread user([&] { stop.request_stop(); });
    EXPECT_THROW(run_comparison(pool, {{}, {noise({4, 4})}, {"fftw"}}, stop.get_token()), Cancelled);
  }
  *released = true;
  released->notify_all();
}

TEST(Comparisons, AJobTooLargeForTheMachineIsRefusedWithTheNumbers) {
  const Experiment experiment{.mode = Mode::full, .padded = {200000, 200000}};
  EXPECT_THAT(error_of([&] {
                comparison_of({experiment, {noise({8, 8})}, {"fftw"}});
              }),
              testing::ContainsRegex("needs .*iB of memory, and .* is available"));
}

TEST(Drift, GrowsWithinWhatRoundingCanAccumulate) {
  const Comparison comparison = comparison_of({{.operation = Operation::roundtrip,
                                                .axes = {0, 1, 2},
                                                .placement = Placement::in_place,
                                                .iterations = 100},
                                               {noise({16, 16, 16}, float32)},
                                               {"fftw", "reference"}});
  EXPECT_EQ(comparison.verdict(), Verdict::rounding);
  const std::vector<StepResult>& rounds = comparison.timeline.steps;
  ASSERT_EQ(rounds.size(), 100);
  EXPECT_GT(rounds.back().measure.errors[0], 5 * rounds.front().measure.errors[0]);
  EXPECT_NEAR(rounds.back().measure.limit / rounds.front().measure.limit, 100, 1);
}

TEST(Drift, NamesTheFirstRoundThatFails) {
  const Comparison comparison =
      against_fftw("injected:unnormalised", {16}, {.operation = Operation::roundtrip, .iterations = 5});
  EXPECT_THAT(explanation(comparison), HasSubstr("It first fails in round 1."));
  EXPECT_THAT(comparison.causes.at(0).detail, HasSubstr("× 16"));
  EXPECT_EQ(cause_names(against_fftw("injected:idle-repeats", {163},
                                     {.operation = Operation::roundtrip, .iterations = 3})),
            "not-written");
}

TEST(Sweeps, ReadListsAndRanges) {
  EXPECT_THAT(parse_sizes("7, 4X6,10..14:2,2x2..8x9:*2"),
              ElementsAre(Shape{7}, Shape{4, 6}, Shape{10}, Shape{12}, Shape{14}, Shape{2, 2}, Shape{4, 4},
                          Shape{8, 8}));
  for (const char* wrong : {"9..3", "1..9:*1", "4..8x8", "0", "2x2x2x2", "", "1..9999999"})
    EXPECT_NE(error_of([&] { parse_sizes(wrong); }), "") << wrong;
  EXPECT_THAT(default_sweep_sizes(), testing::IsSupersetOf({Shape{1001472}, Shape{1040384}}));
}

TEST(Sweeps, SayWhatTheFailingSizesShare) {
  EnginePool pool;
  const Sweep idle = run_sweep(pool, {"injected:idle-repeats", parse_sizes("64,254,131,326,8x163,1024")});
  EXPECT_THAT(idle.summary(), HasSubstr("failed 18 of 36 transforms: all have a prime factor above 127."));
  EXPECT_THAT(idle.csv(), HasSubstr("\n131,131,131,c2r,f32,mismatch,"));
  EXPECT_THAT(run_sweep(pool, {"injected:unnormalised", parse_sizes("8,9")}).summary(),
              HasSubstr("all are c2r"));
  EXPECT_EQ(run_sweep(pool, {"fftw", parse_sizes("1..9,5x6,3x4x5")}).verdict(), Verdict::rounding);
}

// The outcome of a sweep of cuFFT 10.3, in which sizes with a large prime factor do not all fail.
TEST(Sweeps, NameAPrimeFactorThatEveryFailureHasButNotOnlyFailures) {
  EnginePool pool;
  Sweep sweep = run_sweep(pool, {"fftw", parse_sizes("64,127,131,1024,1304")});
  for (SweepPoint& point : sweep.points) {
    const bool single = point.experiment.precision == Precision::f32;
    const bool from_real = point.experiment.transform == Transform::r2c;
    if ((point.sizes == Shape{131} && !single) || (point.sizes == Shape{1304} && (single || !from_real)))
      point.verdict = Verdict::mismatch;
  }
  EXPECT_THAT(sweep.summary(), HasSubstr("failed 8 of 30 transforms: all have a prime factor above 127."));
  sweep.points.front().verdict = Verdict::mismatch;
  EXPECT_THAT(sweep.summary(), testing::EndsWith("failed 9 of 30 transforms."));
  sweep.points.pop_back();
  EXPECT_THAT(sweep.summary(), testing::EndsWith("The sweep ended after 29 of 30."));
}

TEST(Sweeps, CountARefusedSizeAsNeitherPassNorFailure) {
  EnginePool pool;
  const Sweep sweep = run_sweep(pool, {"opencv", {{1000003}}, {Transform::r2c}, {Precision::f32}});
  EXPECT_EQ(sweep.verdict(), Verdict::inconclusive);
  EXPECT_THAT(sweep.csv(), HasSubstr("refused"));
  const Sweep half = run_sweep(pool, {"opencv", {{64}, {1000003}}, {Transform::r2c}, {Precision::f32}});
  EXPECT_EQ(half.verdict(), Verdict::inconclusive);
  EXPECT_THAT(half.left_out(), ElementsAre("The engine refused 1 transform."));
}

TEST(KnownDefects, AreNamedOnlyForARunThatMeetsTheTrigger) {
  const Provenance old{{"library", "cuFFT 10.3.0"}};
  const auto met = HasSubstr("This run meets");

  EXPECT_THAT(defect_warnings(old, {{.sizes = {1001472}, .precision = Precision::f64}}), ElementsAre(met));
  EXPECT_THAT(defect_warnings(old, {{.sizes = {1040384}}}), IsEmpty());
  EXPECT_THAT(defect_warnings(old, {{.sizes = {64, 131}}}), ElementsAre(met));
  EXPECT_THAT(defect_warnings(old, {{.sizes = {64, 131}, .precision = Precision::f64}}),
              ElementsAre(met, met));
  EXPECT_THAT(defect_warnings({{"library", "cuFFT 11.0.0"}}, {{.sizes = {1001472}}}), IsEmpty());
}

TEST(Bench, MeasuresItsOwnPlansAndLeavesNoTraceInLaterOnes) {
  const Problem problem(plain_fft, {noise({96, 160}, float32)});
  const auto estimated = [&] { return FftwPlan(problem.plans().front(), Width::f32).description(); };
  const std::string before = estimated();
  EnginePool pool;
  const BenchResult result = run_bench(pool, "fftw", {problem.experiment, problem.operands}, 3);
  EXPECT_EQ(result.provenance.at("planner"), "measure");
  EXPECT_GT(result.timings.execute, 0);
  EXPECT_EQ(estimated(), before);
}

TEST(Misbehaviour, IsLookedForInACpuLibraryOnlyWhenAsked) {
  const auto executions = [](std::optional<int> asked) {
    const Comparison comparison = comparison_of(
        {plain_fft, {photograph({8, 8})}, {"fftw", "injected:idle-repeats", "reference"}, asked});
    std::vector<int> counts(comparison.runs.size());
    std::ranges::transform(comparison.runs, counts.begin(),
                           [](const fftscope::Run& run) { return run.stages.at(Stage::output).executions; });
    return counts;
  };
  EXPECT_THAT(executions(std::nullopt), ElementsAre(1, 2, 1));
  EXPECT_THAT(executions(3), ElementsAre(3, 3, 1));
}

}  // namespace
}  // namespace fftscope::test
