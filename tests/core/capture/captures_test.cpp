#include "core/capture/private_names.hpp"
#include "core/formats/load.hpp"
#include "core/report/command_line.hpp"
#include "core/report/report.hpp"
#include "core/run/single_transform.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {
namespace {

class Captures : public testing::Test {
 protected:
  std::string saved(const std::string& name, const std::string& engine, const Experiment& experiment = {},
                    const Provenance& changes = {}, std::uint64_t seed = 1) {
    Capture capture =
        capture_of(comparison_of({experiment, {noise({12, 20}, float32, seed)}, {engine}, 2, true}));
    for (const auto& [key, value] : changes) capture.runs[0].provenance[key] = value;
    write_capture(folder.path(name), capture);
    return folder.path(name);
  }

  TempFolder folder;
};

TEST_F(Captures, KeepEverything) {
  const Experiment experiment{.input = "scan.npy",
                              .mode = Mode::same,
                              .edits = {{.kind = Edit::Kind::spike, .amount = 0.5, .points = {{0.1, 0.2}}}}};
  const Capture before = capture_of(
      comparison_of({experiment, {noise({12, 20}, float32)}, {"fftw", "injected:stale-block"}, 2, true}));
  write_capture(folder.path("c.h5"), before);
  const Capture after = read_capture(folder.path("c.h5"));
  EXPECT_EQ(after.experiment, before.experiment);
  EXPECT_TRUE(same_bits(after.operands.kernel, before.operands.kernel));
  ASSERT_EQ(after.runs.size(), 2);
  EXPECT_EQ(after.runs[1].provenance, without_private_names(before.runs[1].provenance));
  EXPECT_EQ(after.runs[1].timings.execute, before.runs[1].timings.execute);
  EXPECT_EQ(after.runs[1].origin, fftscope::Run::Origin::recorded);
  for (const auto& [stage, values] : before.runs[1].stages)
    EXPECT_TRUE(same_bits(after.runs[1].stages.at(stage).values, values.values));
  EXPECT_EQ(cause_names(comparison_of(capture_request(after))), "not-repeatable");
  EXPECT_EQ(load_array(folder.path("c.h5::runs/0/spectrum")).metadata().full_length, 36);
}

TEST_F(Captures, ComparedSayWhatDiffersBetweenTheEnvironments) {
  const Comparison comparison = answered(
      {given_sources({saved("here.h5", "fftw"), saved("there.h5", "fftw", {}, {{"library", "FFTW 9"}})})});
  EXPECT_EQ(comparison.verdict(), Verdict::identical);
  EXPECT_EQ(comparison.stages.size(), 5);
  EXPECT_THAT(comparison.notes, Contains(testing::ContainsRegex("differ in library .* against FFTW 9")));
}

TEST_F(Captures, OfDifferentExperimentsAreNeverAMismatchOrAPass) {
  const std::string here = saved("here.h5", "fftw");
  const Comparison kernels = answered({given_sources({here, saved("box.h5", "fftw", {.kernel = "box:3"})})});
  EXPECT_EQ(kernels.verdict(), Verdict::inconclusive);
  EXPECT_THAT(explanation(kernels), HasSubstr("kernel (gaussian:2 against box:3)"));
  EXPECT_THAT(explanation(answered({given_sources({here, saved("other.h5", "fftw", {}, {}, 2)})})),
              HasSubstr("input values"));
  EXPECT_EQ(
      answered({given_sources({here, saved("wide.h5", "fftw",
                                           {.precision = Precision::f64, .transform = Transform::c2c})})})
          .verdict(),
      Verdict::rounding);
}

TEST_F(Captures, OfThreeMachinesNameTheOddOneOut) {
  const Comparison comparison = answered(
      {given_sources({saved("1.h5", "fftw"), saved("2.h5", "injected:bad-bin"), saved("3.h5", "fftw")})});
  EXPECT_EQ(comparison.odd_one_out(), 1);
  EXPECT_THAT(group_lines(comparison),
              ElementsAre(HasSubstr("(equal bit for bit): rounding"), HasSubstr("2.h5 (recorded): mismatch"),
                          HasSubstr("odd one out")));
}

TEST_F(Captures, RefuseOptionsAndAnInputThatContradictThem) {
  const std::string capture = saved("c.h5", "fftw", plain_fft);
  const auto asked_with = [&](const Experiment& stated) {
    return answered({given_sources({capture}), stated});
  };
  EXPECT_THAT(error_of([&] { asked_with({.operation = Operation::unknown, .norm = Norm::ortho}); }),
              HasSubstr("--norm ortho contradicts c.h5"));
  EXPECT_EQ(asked_with({.operation = Operation::fft, .norm = Norm::backward}).verdict(), Verdict::rounding);
  save_array(folder.path("same.npy"), noise({12, 20}, float32));
  save_array(folder.path("other.npy"), noise({12, 20}, float32, 2));
  EXPECT_EQ(asked_with({.input = folder.path("same.npy"), .operation = Operation::unknown}).verdict(),
            Verdict::rounding);
  EXPECT_THAT(
      error_of([&] { asked_with({.input = folder.path("other.npy"), .operation = Operation::unknown}); }),
      HasSubstr("holds its own input"));
}

TEST_F(Captures, ARunThatLacksItsOutputEarnsNoPass) {
  Capture capture = capture_of(comparison_of({{}, {noise({12, 20}, float32)}, {"fftw", "opencv"}, 2, true}));
  capture.runs[1].stages.erase(Stage::output);
  EXPECT_THAT(comparison_of(capture_request(capture)).all_left_out(),
              ElementsAre(HasSubstr("has no output")));
}

TEST_F(Captures, NameNothingThatIsOpened) {
  Capture capture = read_capture(saved("c.h5", "fftw"));
  save_array(folder.path("kernel.npy"), noise({3, 3}, float32));
  capture.experiment.kernel = folder.path("kernel.npy");
  capture.operands.kernel = {};
  EXPECT_THAT(error_of([&] { comparison_of(capture_request(capture)); }), HasSubstr("has no elements"));
}

TEST(ThreeFiles, AreJudgedByTheMajority) {
  const Array right = noise({16, 16});
  const Comparison comparison = comparison_of(
      {{}, {}, {file_run("x", rolled(right, {1, 0})), file_run("y", right), file_run("z", jittered(right))}});
  EXPECT_EQ(comparison.odd_one_out(), 0);
  EXPECT_THAT(comparison.causes.at(0).detail, HasSubstr("x is y rolled by [1, 0]"));
  EXPECT_EQ(
      comparison_of({{}, {}, {file_run("x", right), file_run("y", jittered(right)), file_run("z", right)}})
          .odd_one_out(),
      1);
}

TEST(Reports, KeepUsersTextAsText) {
  const Array values = noise({8, 8});
  const Comparison comparison = comparison_of(
      {{}, {}, {file_run("<script>alert(1).npy", values), file_run("it's; rm.npy", rolled(values, {1, 1}))}});
  EXPECT_EQ(command_line(comparison), R"(fftscope-cli compare '<script>alert(1).npy' 'it'\''s; rm.npy')");
  const std::string html = html_report(comparison, command_line(comparison));
  EXPECT_THAT(html, Not(HasSubstr("<script")));
  EXPECT_THAT(html,
              testing::AllOf(HasSubstr("&#60;script&#62;"), HasSubstr("Cause: shift"),
                             HasSubstr("base64,iVBORw0KGgo"), HasSubstr("<svg"), Not(HasSubstr("http"))));
}

}  // namespace
}  // namespace fftscope::test
