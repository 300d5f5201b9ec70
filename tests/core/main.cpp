#include "core/engine/task_thread.hpp"
#include "tests/support/helpers.hpp"

int main(int argc, char** argv) {
  const fftscope::test::TempFolder cache;  // The user's FFTW wisdom must not change what is tested.
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  fftscope::TaskThread::wait_for_abandoned();
  return status;
}
