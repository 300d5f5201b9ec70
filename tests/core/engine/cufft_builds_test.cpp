#include "core/engine/cufft_builds.hpp"
#include "core/engine/cuda_core.hpp"
#include "tests/support/helpers.hpp"

namespace fftscope::test {
namespace {

TEST(CufftBuilds, NeedADriverAndACardThatSuitThem) {
  GpuInfo volta;
  volta.compute_capability = 70;
  volta.driver_cuda = 13000;
  EXPECT_TRUE(can_run_on({11, 2, 0}, volta));
  EXPECT_FALSE(can_run_on({12, 0, 0}, volta));
  GpuInfo old_driver = volta;
  old_driver.compute_capability = 90;
  old_driver.driver_cuda = 12040;
  EXPECT_TRUE(can_run_on({11, 2, 0}, old_driver));
  EXPECT_FALSE(can_run_on({12, 0, 0}, old_driver));
}

}  // namespace
}  // namespace fftscope::test
