#include "core/engine/fftw/fftw_plan.hpp"

#include <fftw3.h>

#include "core/system/host_memory.hpp"
#include "tests/support/helpers.hpp"

namespace fftscope::test {
namespace {

// Given arrays that overlap, FFTW takes some steps to be in place. It then chooses another plan for these
// sizes, and searches for minutes at 720720.
TEST(FftwPlans, AreTheOnesThatFftwMakesForSeparateArrays) {
  for (const int length : {17, 21, 35}) {
    const PlanKey key{.sizes = {7, length},
                      .transform = Transform::c2r,
                      .direction = Direction::inverse,
                      .precision = Precision::f64};
    const Storage input = allocate_host(key.input().bytes());
    const Storage output = allocate_host(key.output().bytes());
    fftw_plan usual = fftw_plan_dft_c2r_2d(7, length, reinterpret_cast<fftw_complex*>(input.get()),
                                           reinterpret_cast<double*>(output.get()), FFTW_ESTIMATE);
    const std::unique_ptr<char, decltype(&std::free)> description(fftw_sprint_plan(usual), std::free);
    fftw_destroy_plan(usual);
    EXPECT_EQ(FftwPlan(key, Width::f64).description(), description.get());
  }
}

}  // namespace
}  // namespace fftscope::test
