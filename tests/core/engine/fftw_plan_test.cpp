#include "core/engine/fftw_plan.hpp"

#include <fftw3.h>

#include "core/array/host_memory.hpp"
#include "tests/support/helpers.hpp"

namespace fftscope::test {
namespace {

/// FFTW's record of the algorithm that it chose for each step while `plan` ran.
std::vector<std::string> choices_of(const std::function<void()>& plan) {
  fftw_forget_wisdom();
  plan();
  const std::unique_ptr<char, decltype(&std::free)> wisdom(fftw_export_wisdom_to_string(), std::free);
  return split(wisdom.get(), '\n');
}

// Given arrays that overlap, FFTW takes some steps to be in place. It then chooses another plan for these
// sizes, and searches for minutes at 720720.
TEST(FftwPlans, AreTheOnesThatFftwMakesForSeparateArrays) {
  for (const int length : {17, 21, 35}) {
    const PlanKey key{.sizes = {7, length},
                      .transform = Transform::c2r,
                      .direction = Direction::inverse,
                      .precision = Precision::f64};
    const auto ours = choices_of([&] { const FftwPlan plan(key, Width::twice); });
    const auto usual = choices_of([&] {
      const Storage input = allocate_host(key.input().bytes());
      const Storage output = allocate_host(key.output().bytes());
      fftw_destroy_plan(fftw_plan_dft_c2r_2d(7, length, reinterpret_cast<fftw_complex*>(input.get()),
                                             reinterpret_cast<double*>(output.get()), FFTW_ESTIMATE));
    });
    EXPECT_THAT(ours, testing::UnorderedElementsAreArray(usual)) << length;
  }
}

}  // namespace
}  // namespace fftscope::test
