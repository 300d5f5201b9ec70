// The one suite that every engine passes. FFTSCOPE_TEST_ENGINES adds more, such as cuda:0@PATH.

#include <fmt/format.h>

#include "core/array/gpu_order.hpp"
#include "core/engine/engine_name.hpp"
#include "core/run/pipeline.hpp"
#include "core/run/steps/chain_pipeline.hpp"
#include "tests/support/direct.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/steps.hpp"

namespace fftscope::test {
namespace {

using Variant = std::tuple<std::string, Precision, Placement>;

class EngineSuite : public testing::TestWithParam<Variant> {
 protected:
  void SetUp() override {
    if (const std::string reason = unavailable(name()); !reason.empty()) GTEST_SKIP() << reason;
    if (takes_few_sizes() &&
        (precision() == Precision::f64) != (std::get<2>(GetParam()) == Placement::in_place))
      GTEST_SKIP() << "The other two variants cover this one's precision and placement.";
    engine = make_engine(name());
  }

  static std::string name() { return std::get<0>(GetParam()); }
  static Precision precision() { return std::get<1>(GetParam()); }
  static bool spreads() { return name().find('+') != std::string::npos; }
  /// Each plan of an OpenCL device takes seconds to compile. FFTSCOPE_TEST_ENGINES asks for all sizes all the
  /// same.
  static bool takes_few_sizes() {
    return name().starts_with("opencl") && std::getenv("FFTSCOPE_TEST_ENGINES") == nullptr;
  }
  static double tolerance() { return precision() == Precision::f32 ? 3e-6 : 5e-14; }
  static Array data(const Shape& shape, Field field, std::uint64_t seed = 1) {
    return noise(shape, {precision(), field}, seed);
  }

  struct Size {
    Shape shape;
    int rank;
  };

  /// Odd, even, prime and non-square lengths, alone and in batches, among those that the engine accepts.
  static std::vector<Size> sizes(Field field) {
    if (takes_few_sizes()) return {{{3, 6, 10}, 2}, {{5, 17}, 1}, {{4, 3, 5}, 3}, {{9, 1}, 2}};
    std::vector<Size> list{{{32, 36}, 2}, {{37, 34}, 2},   {{33, 35, 6}, 3}, {{5, 64}, 1},
                           {{7, 30}, 1},  {{5, 6, 10}, 2}, {{4, 3, 5, 4}, 3}};
    if (field == Field::complex || !spreads())
      list.insert(list.end(), {{{256}, 1}, {{35, 33}, 2}, {{6, 13}, 1}});
    if (spreads()) return list;
    list.insert(list.end(), {{{1}, 1},
                             {{2}, 1},
                             {{131}, 1},
                             {{1, 7}, 2},
                             {{9, 1}, 2},
                             {{7, 2}, 2},
                             {{3, 5, 7}, 3},
                             {{2, 3, 4, 5}, 2}});
    return list;
  }

  static Problem problem(Experiment experiment, const Operands& operands, int rank) {
    if (experiment.axes.empty()) experiment.axes = last_axes(operands.input.rank(), rank);
    experiment.placement = std::get<2>(GetParam());
    return {experiment, operands};
  }

  Array run(const Experiment& experiment, const Operands& operands, int rank) {
    return compute_stage(problem(experiment, operands, rank), *engine);
  }

  void expect_direct_sums(Mode mode) {
    const std::array<std::vector<Shape>, 3> kernels{{{{4}, {5}}, {{3, 4}, {4, 5}}, {{2, 3, 2}}}};
    for (const Field field : {Field::real, Field::complex}) {
      for (const auto& [shape, rank] : sizes(field)) {
        if (takes_few_sizes() && (field == Field::complex || rank != 2)) continue;
        if (mode == Mode::valid && shape == Shape{7, 2}) continue;  // Neither operand fits inside the other.
        for (const Shape& kernel_shape : kernels.at(rank - 1)) {
          SCOPED_TRACE(fmt::format("{} * {}", format_shape(shape), format_shape(kernel_shape)));
          const Operands operands{data(shape, field), data(kernel_shape, field, 7)};
          Experiment experiment{.kernel = "file", .mode = mode};
          if (spreads() && shape.size() == 1) experiment.padded = {512};
          EXPECT_LT(relative_error(direct_convolution(operands.input, operands.kernel, mode),
                                   run(experiment, operands, rank)),
                    2 * tolerance());
        }
      }
    }
  }

  std::unique_ptr<Engine> engine;
};

TEST_P(EngineSuite, ComplexTransformsEqualTheDefinition) {
  for (const auto& [shape, rank] : sizes(Field::complex)) {
    SCOPED_TRACE(format_shape(shape));
    const Array x = data(shape, Field::complex);
    EXPECT_LT(relative_error(direct_dft(x, rank, Direction::forward),
                             run({.operation = Operation::fft}, {x}, rank)),
              tolerance());
    EXPECT_LT(relative_error(direct_dft(x, rank, Direction::inverse),
                             run({.operation = Operation::ifft}, {x}, rank)),
              tolerance());
    EXPECT_LT(relative_error(x, run({.operation = Operation::roundtrip}, {x}, rank)), tolerance());
  }
}

TEST_P(EngineSuite, RealTransformsEqualTheDefinition) {
  for (const auto& [shape, rank] : sizes(Field::real)) {
    SCOPED_TRACE(format_shape(shape));
    const Array x = data(shape, Field::real);
    const Array half = half_spectrum(direct_dft(x, rank, Direction::forward), last_axes(x.rank(), rank));
    EXPECT_LT(relative_error(half, run({.operation = Operation::fft}, {x}, rank)), tolerance());
    EXPECT_LT(relative_error(x, run({.operation = Operation::ifft, .precision = precision()}, {half}, rank)),
              tolerance());
    EXPECT_LT(relative_error(x, run({.operation = Operation::roundtrip}, {x}, rank)), tolerance());
  }
}

TEST_P(EngineSuite, EverySmallLengthEqualsTheDefinition) {
  for (Index n = spreads() ? 2 : 1; n <= (takes_few_sizes() ? 3 : 40); n += spreads() ? 2 : 1) {
    const Array x = data({4, n}, Field::real, n);
    const Array spectrum = direct_dft(x, 1, Direction::forward);
    EXPECT_LT(relative_error(half_spectrum(spectrum, {1}), run({.operation = Operation::fft}, {x}, 1)),
              tolerance())
        << n;
    EXPECT_LT(
        relative_error(spectrum, run({.operation = Operation::fft, .transform = Transform::c2c}, {x}, 1)),
        tolerance())
        << n;
  }
}

TEST_P(EngineSuite, KeepsTheImpulseLinearityAndShiftIdentities) {
  const Shape shape{48, 40};
  const auto fft = [&](const Array& x) { return run({.operation = Operation::fft}, {x}, 2); };
  const Array x = data(shape, Field::complex, 1);
  const Array y = data(shape, Field::complex, 2);
  const Array of_x = fft(x);
  const Array of_y = fft(y);
  EXPECT_LT(relative_error(make_pattern(Pattern::ones, shape),
                           fft(mapped(x, [](Complex, Index i) { return i == 0 ? 1 : 0; }))),
            tolerance());
  EXPECT_LT(relative_error(mapped(of_x, [&](Complex v, Index i) { return 2.0 * v - of_y[i]; }),
                           fft(mapped(x, [&](Complex v, Index i) { return 2.0 * v - y[i]; }))),
            tolerance());
  const auto ramp = [](Complex v, Index i) {
    return v * std::polar(1.0, -2 * std::numbers::pi * 3 * (i % 40) / 40);
  };
  EXPECT_LT(relative_error(mapped(of_x, ramp), fft(rolled(x, {0, 3}))), tolerance());
}

TEST_P(EngineSuite, CircularConvolutionEqualsTheDirectSum) { expect_direct_sums(Mode::circular); }
TEST_P(EngineSuite, SameConvolutionEqualsTheDirectSum) { expect_direct_sums(Mode::same); }
TEST_P(EngineSuite, FullConvolutionEqualsTheDirectSum) { expect_direct_sums(Mode::full); }
TEST_P(EngineSuite, ValidConvolutionEqualsTheDirectSum) { expect_direct_sums(Mode::valid); }

TEST_P(EngineSuite, TransformsTheChosenAxesAndCentresThem) {
  const Array x = data({33, 4, 34}, Field::complex);
  const Array shifted = transposed(rolled(x, {-16, 0, -17}), {1, 0, 2});
  const Array expected =
      rolled(transposed(direct_dft(shifted, 2, Direction::forward), {1, 0, 2}), {16, 0, 17});
  EXPECT_LT(
      relative_error(expected, run({.operation = Operation::fft, .axes = {0, 2}, .centered = true}, {x}, 2)),
      tolerance());
}

TEST_P(EngineSuite, EveryStageOfAnEditedConvolutionEqualsTheReference) {
  const std::vector<Edit> edits{{.kind = Edit::Kind::noise, .amount = 0.1},
                                {.kind = Edit::Kind::lowpass, .amount = 0.3}};
  const auto reference = make_engine(reference_engine);
  for (const Field field : {Field::real, Field::complex}) {
    for (const Size& size : sizes(field)) {
      const Shape& shape = size.shape;
      for (const char* kernel : {"gaussian:1", "highpass:0.1"}) {
        const Problem task = problem({.kernel = kernel, .edits = edits}, {data(shape, field)}, size.rank);
        std::vector<Stage> seen;
        const auto check = [&](Stage stage, const StageValues& values) {
          seen.push_back(stage);
          EXPECT_LT(relative_error(compute_stage(task, *reference, stage), values.values), 4 * tolerance())
              << format_shape(shape) << ' ' << kernel << ' ' << name_of(stage);
          EXPECT_THAT(values.repeat_failures, IsEmpty()) << format_shape(shape) << ' ' << name_of(stage);
        };
        Pipeline(*engine).run(task, {.executions = 2}, {[](Stage) { return true; }, check});
        EXPECT_EQ(seen, task.stages());
      }
    }
  }
}

TEST_P(EngineSuite, RoundsFeedTheOutputBack) {
  for (const Field field : {Field::real, Field::complex}) {
    const Operands operands{data({36, 34}, field), data({3, 2}, field, 5)};
    const Array output = run({.kernel = "file", .iterations = 2}, operands, 2);
    const Array once = direct_convolution(operands.input, operands.kernel, Mode::circular);
    EXPECT_LT(relative_error(direct_convolution(once, operands.kernel, Mode::circular), output),
              4 * tolerance());
  }
}

TEST_P(EngineSuite, StepsEqualTheReference) {
  if (spreads()) GTEST_SKIP() << "A grid this small cannot be spread.";
  Experiment experiment = with_steps(
      {"richardson-lucy box:3 2", "noise 0.1", "fft", "noise 0.1", "ifft", "nufft radial:7", "gridding"});
  experiment.placement = std::get<2>(GetParam());
  const Chain chain(experiment, {photograph({3, 6, 10}, {precision(), Field::real})});
  const auto result_on = [&](Engine& own) {
    Array result;
    run_steps(own, chain, {{chain.parts.size() - 1, {Stage::output}}}, {},
              [&](Stage /*stage*/, const StageValues& output) { result = output.values; });
    return result;
  };
  EXPECT_LT(relative_error(result_on(*make_engine(reference_engine)), result_on(*engine)), 4 * tolerance());
}

TEST_P(EngineSuite, LargeArraysSurviveTheTransfers) {
  const Array x = data({1, 1200, 1100}, Field::complex);
  EXPECT_EQ(relative_error(x, engine->download(*engine->upload(x))), 0);
  EXPECT_EQ(relative_error(x, engine->download(*engine->clone(*engine->upload(engine->staged(x))))), 0);
}

TEST_P(EngineSuite, PoisonFillsABufferWithNaN) {
  const BufferPtr buffer = engine->allocate(Layout::dense(2, {3}, {precision(), Field::complex}));
  engine->poison(*buffer);
  for (const Complex value : values_of(engine->download(*buffer)))
    EXPECT_TRUE(std::isnan(value.real()) && std::isnan(value.imag()));
}

std::vector<std::string> suite_engines() {
  std::vector<std::string> names{"fftw",   "reference", "opencv",      "opencl:0",
                                 "cuda:0", "cuda:0+0",  "cuda:0+0+0+0"};
  if (const char* more = std::getenv("FFTSCOPE_TEST_ENGINES"))
    std::ranges::copy_if(split(more, ','), std::back_inserter(names),
                         [&](const std::string& name) { return std::ranges::count(names, name) == 0; });
  return names;
}

std::string variant_name(const testing::TestParamInfo<Variant>& info) {
  auto [name, precision, placement] = info.param;
  std::ranges::replace_if(
      name, [](char c) { return std::isalnum(c) == 0; }, '_');
  return fmt::format("{}_{}_{}", name, name_of(precision),
                     placement == Placement::in_place ? "in_place" : "out_of_place");
}

INSTANTIATE_TEST_SUITE_P(Engines, EngineSuite,
                         testing::Combine(testing::ValuesIn(suite_engines()),
                                          testing::Values(Precision::f32, Precision::f64),
                                          testing::Values(Placement::out_of_place, Placement::in_place)),
                         variant_name);

}  // namespace
}  // namespace fftscope::test
