// What only a real GPU can show. Skipped without one.

#include <fmt/format.h>

#include "core/array/gpu_order.hpp"
#include "core/engine/engine_name.hpp"
#include "tests/support/comparisons.hpp"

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

TEST_F(CudaGpu, HalfPrecisionRaisesNoAlarmAndIsReallyHalf) {
  EnginePool pool;
  Dice dice(16);
  double nearest = 0;
  for (int trial = 0; trial < 400; ++trial) {
    Shape shape = dice.shape(dice.between(1, 3), 1, 5);
    for (Index& length : shape) length = Index{1} << (shape.size() == 1 ? 2 * length + 2 : length + 1);
    Experiment experiment{
        .operation = dice.pick({Operation::fft, Operation::ifft, Operation::roundtrip, Operation::convolve}),
        .kernel = dice.pick({"gaussian:1", "laplacian", "lowpass:0.2"}),
        .axes =
            last_axes(static_cast<int>(shape.size()), static_cast<int>(dice.between(1, std::ssize(shape)))),
        .placement = dice.pick({Placement::in_place, Placement::out_of_place})};
    experiment.set_format(dice.pick({float16_format, bfloat16_format}));
    const Array random = noise(shape, dice.pick({float32, complex64}), trial);
    const Array input = mapped(
        random, [mean = dice.pick({0.0, 0.02})](Complex value, Index /*i*/) { return 0.01 * value + mean; });
    const Comparison comparison = run_comparison(pool, {experiment, {input}, {"cuda:0", "reference"}});
    ASSERT_EQ(comparison.error(), "");
    ASSERT_TRUE(passes(comparison.verdict()))
        << format_shape(shape) << experiment_to_json(experiment) << comparison_text(comparison);
    const Assessment& error = *comparison.stages.back().sides.front().assessment;
    EXPECT_GT(error.difference.relative_l2(), 0.05 * comparison.format.unit_roundoff());
    nearest = std::max(nearest, error.excess);
  }
  fmt::print("half precision: the largest error is {:.2f} of its limit\n", nearest);
  Experiment odd{.operation = Operation::fft};
  odd.set_format(float16_format);
  EXPECT_THAT(error_of([&] { computed(odd, {noise({100})}, "cuda:0"); }), HasSubstr("powers of two"));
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
