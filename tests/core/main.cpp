#include "core/system/task_thread.hpp"
#include "tests/support/helpers.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  fftscope::TaskThread::wait_for_abandoned();
  return status;
}
