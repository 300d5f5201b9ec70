#include "core/engine/opencl_core.hpp"
#include "tests/app/command_line.hpp"

namespace fftscope::test {
namespace {

class OpenClCommands : public CommandLine {
 protected:
  void SetUp() override {
    if (opencl_devices().empty()) GTEST_SKIP() << "There is no OpenCL device.";
  }

  const std::string work = "pattern:noise::shape=3x6x10,dtype=complex64 --op fft ";
};

TEST_F(OpenClCommands, ListRunReplaySweepAndTimeIt) {
  EXPECT_EQ(cli("devices --json").json()["opencl"][0]["engine"], "opencl:0");
  EXPECT_EQ(cli("run " + work + "--engines opencl:0 --capture run.h5 --json").json()["verdict"], "rounding");
  EXPECT_EQ(cli("replay run.h5 --engines opencl:0 --json").json()["verdict"], "rounding");
  EXPECT_EQ(
      cli("sweep --sizes 6x10 --transform c2c --precision f32 --engines opencl:0 --json").json()["verdict"],
      "rounding");
  EXPECT_GT(cli("bench " + work + "--engines opencl:0 --json").json()["engines"][0]["total"], 0);
  EXPECT_THAT(cli("run " + work + "--engines opencl:99").err, HasSubstr("There is no OpenCL device 99"));
}

TEST_F(OpenClCommands, ReachItOnAnotherMachine) {
  const std::string serve =
      std::filesystem::read_symlink("/proc/self/exe").parent_path() / "fftscope-cli serve";
  EXPECT_EQ(cli("run " + work + "--machine 'far=" + serve + "' --engines opencl:0,far/opencl:0 --json")
                .json()["verdict"],
            "identical");
}

}  // namespace
}  // namespace fftscope::test
