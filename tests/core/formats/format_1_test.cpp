#include "tests/support/comparisons.hpp"
#include "tests/support/example_capture.hpp"

namespace fftscope::test {
namespace {

TEST(CaptureFormat1, TheRecordedGpuRunStaysReadable) {
  const TempFolder folder;
  const Capture capture = read_capture(folder.write("gpu.h5", example_capture()));
  EXPECT_EQ(capture.experiment.kernel, "gaussian:1.5");
  EXPECT_TRUE(same_bits(capture.operands.input, make_pattern(Pattern::phantom, {192, 192})));
  const fftscope::Run& run = capture.runs.at(0);
  EXPECT_EQ(run.provenance.at("library"), "cuFFT 12.0.0");
  EXPECT_EQ(run.stages.size(), 5);
  EXPECT_EQ(run.stages.at(Stage::spectrum).values.metadata().full_length, 192);
  EXPECT_EQ(run.stages.at(Stage::output).executions, 2);

  ArrayRequest request = capture_request(capture);
  request.sides.emplace_back("fftw");
  EXPECT_EQ(comparison_of(request).verdict(), Verdict::rounding);
}

}  // namespace
}  // namespace fftscope::test
