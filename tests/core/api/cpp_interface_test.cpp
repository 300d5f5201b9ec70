#include "core/api/cpp_interface.hpp"

#include <fftw3.h>

#include "tests/support/drawn_pairs.hpp"

namespace fftscope::test {
namespace {

class CppInterface : public testing::Test {
 protected:
  const Array input = noise({12, 20});
};

TEST_F(CppInterface, InfersWhatIsNotStated) {
  const Array rows = computed({.operation = Operation::fft, .axes = {1}}, {input});
  const api::Answer answer =
      api::compare(for_users(rows), for_users(jittered(rows)), {.axes = {1}}, {.input = for_users(input)});
  EXPECT_TRUE(answer.passed()) << answer.text;
  EXPECT_THAT(answer.assumed, Contains("--op fft"));
}

TEST_F(CppInterface, NamingAKernelLeavesTheModeOpen) {
  const Array blurred = computed({.kernel = "box:3", .mode = Mode::same}, {input});
  const api::Answer answer = api::compare(for_users(blurred), for_users(jittered(blurred)),
                                          {.kernel = "box:3"}, {.input = for_users(input)});
  EXPECT_TRUE(answer.passed()) << answer.text;
  EXPECT_THAT(answer.assumed, Contains("--mode same"));
}

TEST_F(CppInterface, KeepsTheDomainOfAKernelArray) {
  const Array transfer = noise({12, 20}, complex64, 3);
  const api::Array filtered =
      for_users(computed({.kernel = "file", .kernel_domain = Domain::frequency}, {input, transfer}));
  EXPECT_TRUE(api::compare(filtered, filtered, {.kernel_domain = Domain::frequency},
                           {for_users(input), for_users(transfer)})
                  .passed());
}

TEST_F(CppInterface, TakesTheComplexTypesOfFftwAndCuda) {
  struct Float2 {
    float x, y;
  };
  const fftwf_complex from_fftw[2] = {{1, 2}, {3, 4}};  // NOLINT(modernize-avoid-c-arrays)
  const std::array<Float2, 2> from_cuda{{{1, 2}, {3, 4}}};
  const std::array<std::complex<double>, 2> standard{{{1, 2}, {3, 4}}};
  EXPECT_EQ(api::compare(&from_fftw[0], from_cuda.data(), {2}).verdict, Verdict::identical);
  EXPECT_EQ(api::compare(&from_fftw[0], standard.data(), {2}).verdict, Verdict::identical);
}

TEST_F(CppInterface, NeverTouchesTheCallersOwnFftw) {
  const auto wisdom = [] {
    const std::unique_ptr<char, void (*)(void*)> text(fftw_export_wisdom_to_string(), fftw_free);
    return std::string(text.get());
  };
  fftw_forget_wisdom();
  const std::string before = wisdom();
  const api::Array result = for_users(computed(plain_fft, {input}));
  ASSERT_TRUE(api::compare(result, result, {.operation = Operation::fft}, {for_users(input)}).passed());
  EXPECT_EQ(wisdom(), before);
}

}  // namespace
}  // namespace fftscope::test
