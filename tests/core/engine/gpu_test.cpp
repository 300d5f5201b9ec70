// What only a real GPU can show. Skipped without one.

#include "core/array/gpu_order.hpp"
#include "core/engine/engine_name.hpp"
#include "tests/support/helpers.hpp"

namespace fftscope::test {
namespace {

class CudaGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string reason = unavailable("cuda:0"); !reason.empty()) GTEST_SKIP() << reason;
  }
};

TEST_F(CudaGpu, RawOrderIsTheSlabOrderThatTheDiagnosisKnows) {
  for (const auto& [name, gpus] :
       {std::pair("cuda:0+0", 2), std::pair("cuda:0+0+0", 3), std::pair("cuda:0+0+0+0", 4)}) {
    for (const Array& input : {noise({37, 35}), noise({33, 34, 5}), noise({40, 66}, float32)}) {
      const Problem problem({.operation = Operation::fft, .axes = all_axes(input.rank())}, {input});
      const StageValues spectrum = output_stage(problem, *make_engine(name), {.with_permuted = true});
      const Array expected = GpuOrder::slabs(spectrum.values.shape(), gpus).shuffled(spectrum.values);
      EXPECT_EQ(relative_error(expected, spectrum.permuted), 0) << name << ' ' << format_shape(input.shape());
    }
  }
}

TEST_F(CudaGpu, RefusedMultiGpuSizesStateTheRule) {
  const auto refusal = [](const Shape& shape) {
    return error_of([&] { computed({.operation = Operation::fft}, {noise(shape)}, "cuda:0+0"); });
  };
  EXPECT_THAT(refusal({1000}), HasSubstr("power of two"));
  EXPECT_THAT(refusal({16, 64}), HasSubstr("at least 32"));
}

TEST_F(CudaGpu, RunningOutOfMemoryGivesTheBytesAndLeavesTheGpuUsable) {
  const auto engine = make_engine("cuda:0");
  EXPECT_THAT(error_of([&] { engine->allocate(Layout::dense(1, {Index{1} << 36}, complex128)); }),
              HasSubstr("1099511627776 bytes"));
  const Array x = noise({64});
  EXPECT_LT(relative_error(x, compute_stage(Problem({.operation = Operation::roundtrip}, {x}), *engine)),
            1e-6);
}

TEST_F(CudaGpu, AMissingDeviceIsAnError) { EXPECT_THAT(unavailable("cuda:99"), HasSubstr("no GPU 99")); }

TEST_F(CudaGpu, IndexesBeyondFourBillionElements) {
  const auto engine = make_engine("cuda:0");
  const Array corner = noise({1, 2, 3}, float32);
  const Shape huge{65537, 65536};
  try {
    const BufferPtr padded =
        engine->pad(engine->upload(corner), Layout::dense(1, huge, float32), {65535, 65533});
    EXPECT_EQ(relative_error(corner, engine->download(*engine->crop(*padded, {2, 3}, {65535, 65533}, {}))),
              0);
  } catch (const OutOfMemory& error) {
    GTEST_SKIP() << error.what();
  }
}

TEST_F(CudaGpu, ResultsTooLargeToPinComeBackInChunks) {
  const auto engine = make_engine("cuda:0");
  const Array x = Array::generate({1, 70'000'001}, float64, [](Index i) { return i; });
  EXPECT_TRUE(same_bits(x, engine->download(*engine->upload(x))));
}

}  // namespace
}  // namespace fftscope::test
