#include <sys/resource.h>

#include "core/system/process.hpp"
#include "tests/app/command_line.hpp"

namespace fftscope::test {
namespace {

class CaptureWriting : public CommandLine {
 protected:
  double peak_memory(const std::string& arguments) {
    const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("fftscope-cli");
    const std::string command = fmt::format("cd {} && {} {} >out; exit", shell_quoted(folder.path()),
                                            shell_quoted(program.string()), arguments);
    int status = 0;
    rusage usage{};
    wait4(start_process({.words = {"sh", "-c", command}}), &status, 0, &usage);
    EXPECT_EQ(status, 0);
    return static_cast<double>(usage.ru_maxrss);
  }
};

#ifndef FFTSCOPE_SANITIZED
TEST_F(CaptureWriting, TakesLittleMoreMemoryThanTheRunAlone) {
  const std::string run = "run pattern:noise::shape=2048x2048 --engines fftw";
  EXPECT_LT(peak_memory(run + " --capture c.h5"), 1.25 * peak_memory(run));
  EXPECT_EQ(read_capture(folder.path("c.h5")).runs.at(1).stages.size(), 5);
}
#endif

TEST_F(CaptureWriting, IsRefusedBeforeTheWorkIfThereIsNoRoom) {
  folder.write("c.h5", "old");
  const Result result =
      shell("ulimit -f 4000; fftscope-cli run pattern:noise::shape=512x512 --engines fftw --capture c.h5");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.out, IsEmpty());
  EXPECT_THAT(result.err, testing::ContainsRegex("c.h5 cannot be written.*It needs about"));
  EXPECT_EQ(folder.read("c.h5"), "old");
}

TEST_F(CaptureWriting, LeavesTheOldFileAndNoOtherWhenItIsKilled) {
  shell("mkdir kept; echo old >kept/c.h5");
  // The machine never answers, so the run is still going on when its draft has grown.
  const Result result = shell(
      "fftscope-cli run pattern:noise --engines fftw,far/fftw --machine 'far=sleep 60' --capture kept/c.h5 & "
      "for i in $(seq 600); do find -L /proc/$!/fd -type f -links 0 -size +1000 | grep -q . && echo draft && "
      "break; sleep 0.02; done; kill -9 $!; wait; ls -A kept; cat kept/c.h5");
  EXPECT_EQ(result.out, "draft\nc.h5\nold\n");
}

}  // namespace
}  // namespace fftscope::test
