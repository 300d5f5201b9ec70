// An OpenCL engine as users reach it, in a process of its own.

#include <csignal>

#include "core/engine/engine_name.hpp"
#include "core/engine/opencl_core.hpp"
#include "core/system/process.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {
namespace {

class OpenClProcess : public testing::Test {
 protected:
  void SetUp() override {
    if (opencl_devices().empty()) GTEST_SKIP() << "There is no OpenCL device.";
    setenv("FFTSCOPE_TEST_MARK", folder.path().c_str(), 1);
    engine_label(pool, "opencl:0");
  }
  void TearDown() override { unsetenv("FFTSCOPE_TEST_MARK"); }

  void signal_engine(int signal) const {
    for (const pid_t process : processes_with_variable("FFTSCOPE_TEST_MARK=" + folder.path())) {
      if (name_of_process(process) == "fftscope-engine") kill(process, signal);
    }
  }

  /// The engine gets the signal after its job, and before its results are fetched.
  Comparison run_with_signal(int signal) {
    bool is_sent = false;
    return compare(pool, request, {}, {.status = [&](const std::string& /*text*/) {
                     if (!std::exchange(is_sent, true)) signal_engine(signal);
                   }});
  }

  void expect_only_its_side_lost(const Comparison& comparison, const std::string& words) {
    EXPECT_EQ(comparison.verdict(), Verdict::inconclusive);
    EXPECT_THAT(comparison.error(), HasSubstr(words));
    EXPECT_EQ(verdict_of(comparison, 0), Verdict::rounding);
    EXPECT_EQ(comparison_of(pool, request).verdict(), Verdict::rounding);
  }

  TempFolder folder;
  EnginePool pool;
  ArrayRequest request{plain_fft, {noise({3, 6, 10})}, {"fftw", "opencl:0"}};
};

TEST_F(OpenClProcess, ThatCrashesLosesOnlyItsOwnSideAndStartsAgain) {
  expect_only_its_side_lost(run_with_signal(SIGKILL), "opencl:0 has crashed");
}

TEST_F(OpenClProcess, WhoseDriverRunsOutOfTimeSaysSo) {
  expect_only_its_side_lost(run_with_signal(SIGALRM), "did not return from a call within 100 s");
}

TEST_F(OpenClProcess, SaysThatASizeIsRefused) {
  const Comparison comparison = comparison_of(pool, {plain_fft, {noise({1000003}, float32)}, {"opencl:0"}});
  if (comparison.error().empty()) GTEST_SKIP() << "This VkFFT takes the size.";
  EXPECT_TRUE(comparison.runs.front().refused);
  EXPECT_THAT(comparison.error(), HasSubstr("refuses the f32 r2c of 1000003"));
  EXPECT_THAT(explanation(comparison), testing::Not(HasSubstr("agree")));
}

TEST_F(OpenClProcess, IsNoDefaultIfItIsReallyACpu) {
  if (!opencl_devices().front().is_cpu || unavailable("cuda:0").empty()) GTEST_SKIP() << "There is a GPU.";
  EXPECT_THAT(default_engines().names, ElementsAre("fftw", "reference"));
  EXPECT_THAT(engine_label(pool, "opencl:0"), HasSubstr("on the CPU"));
}

}  // namespace
}  // namespace fftscope::test
