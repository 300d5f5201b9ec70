#include "core/array/block_pool.hpp"

#include "tests/support/helpers.hpp"

namespace fftscope::test {
namespace {

TEST(BlockPools, ACycleOfUnlikeSizesSoonAllocatesNothing) {
  int allocations = 0;
  std::size_t held = 0;
  const auto allocate = [&](std::size_t bytes) {
    ++allocations;
    held += bytes;
    return ::operator new(bytes);
  };
  const auto release = [&](void* address, std::size_t bytes) {
    held -= bytes;
    ::operator delete(address);
  };
  const auto pool = std::make_shared<BlockPool>(BlockPool::Source{allocate, release}, 100000);
  const auto cycle = [&] {
    for (const std::size_t bytes : {1000, 2000, 4000}) pool->take(bytes);
  };
  cycle();
  EXPECT_LT(held, 4100);
  for (int round = 0; round < 3; ++round) cycle();
  allocations = 0;
  cycle();
  EXPECT_EQ(allocations, 0);
}

}  // namespace
}  // namespace fftscope::test
