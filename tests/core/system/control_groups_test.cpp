#include "core/system/kernel_files.hpp"
#include "tests/support/helpers.hpp"

namespace fftscope::test {
namespace {

TEST(ControlGroups, TheTightestLimitOfEitherVersionCounts) {
  const TempFolder root;
  const auto write = [&](const std::filesystem::path& name, const std::string& text) {
    std::filesystem::create_directories(root.path(name.parent_path().string()));
    root.write(name.string(), text);
  };
  write("proc/self/cgroup", "5:cpu:/other\n4:memory:/slurm/job_7/step_0\n0::/user\n");
  write("sys/fs/cgroup/user/memory.max", "max\n");
  EXPECT_EQ(room_in_control_groups(root.path()), INFINITY);
  write("sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "5000\n");
  write("sys/fs/cgroup/memory/slurm/job_7/memory.stat", "rss 10\ntotal_rss 1000\n");
  EXPECT_EQ(room_in_control_groups(root.path()), 4000);
  write("sys/fs/cgroup/user/memory.max", "3000\n");
  EXPECT_EQ(room_in_control_groups(root.path()), 3000);
}

}  // namespace
}  // namespace fftscope::test
