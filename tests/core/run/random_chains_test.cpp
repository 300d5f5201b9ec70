// Chains of steps that are drawn at random, on every engine that is here.

#include <fmt/format.h>

#include "core/array/random.hpp"
#include "core/report/command_line.hpp"
#include "core/run/steps/chain.hpp"
#include "tests/support/steps.hpp"

namespace fftscope::test {
namespace {

/// Draws steps that can follow each other.
class ChainDrawer {
 public:
  explicit ChainDrawer(std::uint64_t seed) : dice_(seed), seed_(seed) {}

  ArrayRequest request(std::vector<Side> sides) {
    const Index rank = dice_.pick<Index>({1, 2, 2, 2, 3});
    sizes_ = dice_.shape(rank, rank == 3 ? 5 : 9, rank == 1 ? 300 : (rank == 2 ? 70 : 14));
    Shape shape = sizes_;
    if (dice_.coin()) shape.insert(shape.begin(), dice_.between(2, 5));
    const ElementType type = dice_.pick({float32, float32, float64, complex64, complex128});
    is_real_ = type.field == Field::real;
    const Pattern pattern = dice_.pick({Pattern::noise, Pattern::phantom, Pattern::phantom, Pattern::ones,
                                        Pattern::impulse, Pattern::zone_plate});
    operands_.input =
        dice_.between(0, 3) == 0 ? photograph(shape, type, seed_) : make_pattern(pattern, shape, type, seed_);
    operands_.input = scaled(operands_.input, dice_.pick({1.0, 1.0, 65535.0, 1e-4}));
    operands_.of_steps["psf"] = photograph(dice_.shape(rank, 1, 5), float32, seed_ + 1);
    const Index samples = dice_.between(20, 60);
    operands_.of_steps["path"] = Array::generate({7, samples, 3}, float64, [&](Index i) {
      return i % 3 < rank ? (random_uniform(seed_, i) - 0.5) * sizes_.rbegin()[i % 3] : 0;
    });
    experiment_ = {.mode = dice_.pick({Mode::circular, Mode::circular, Mode::same}),
                   .axes = last_axes(static_cast<int>(shape.size()), static_cast<int>(rank)),
                   .centered = dice_.between(0, 3) == 0,
                   .placement = dice_.coin() ? Placement::in_place : Placement::out_of_place,
                   .norm = dice_.pick({Norm::backward, Norm::ortho})};
    for (Index count = dice_.between(1, 5); count > 0; --count) draw_step();
    return {with_steps(steps_, experiment_), operands_, std::move(sides)};
  }

 private:
  std::string kernel() {
    return dice_.pick<std::string>({"gaussian:1", "box:4", "psf", "disk:2", "laplacian", "sobel-x"});
  }
  std::string edit() {
    return dice_.pick<std::string>({"lowpass 0.2", "highpass 0.1", "bandpass 0.1 0.3", "noise 0.1",
                                    "spike 0.3 0.2", "undersample 2", "partial-fourier 0.6", "hann",
                                    "erase 0.1 0.2"});
  }

  std::string product() {
    switch (dice_.between(0, 3)) {
      case 0: return "convolve " + kernel();
      case 1: return "correlate " + kernel();
      case 2: return fmt::format("wiener {} {}", kernel(), dice_.pick({1e-8, 1e-4, 0.1}));
      default: break;
    }
    const bool keeps_real = dice_.coin();
    is_real_ = is_real_ && keeps_real;
    return "filter " +
           (keeps_real
                ? dice_.pick<std::string>({"2*pi*i*kx", "k == 0 ? 0 : 1/k^2", "exp(-900*k^2)", "exp(40*k^2)"})
                : dice_.pick<std::string>({"kx > 0", "exp(50*i*k^2)"}));
  }

  void draw_step() {
    const Index choice = dice_.between(0, 6);
    if (choice == 0 && is_real_) {
      steps_.push_back(fmt::format("richardson-lucy {} {}",
                                   dice_.pick<std::string>({"gaussian:1", "box:3", "psf"}),
                                   dice_.between(1, 3)));
    } else if (choice == 1) {
      steps_.emplace_back("fft");
      if (dice_.coin())
        steps_.push_back(experiment_.mode == Mode::circular && dice_.coin() ? product() : edit());
      steps_.emplace_back("ifft");
      is_real_ = is_real_ && !experiment_.centered;
    } else if (choice == 2) {
      steps_.emplace_back(sizes_.size() == 2 && dice_.coin() ? "nufft radial:40" : "nufft path");
      if (dice_.coin()) steps_.emplace_back("noise 0.05");
      steps_.push_back(dice_.pick<std::string>({"gridding", "nufft-adjoint"}));
      is_real_ = false;
    } else {
      steps_.push_back(choice == 3 ? edit() : product());
    }
  }

  Dice dice_;
  std::uint64_t seed_;
  Shape sizes_;
  bool is_real_ = true;
  Experiment experiment_;
  Operands operands_;
  std::vector<std::string> steps_;
};

class RandomChains : public testing::TestWithParam<std::string> {};

TEST_P(RandomChains, RaiseNoFalseAlarm) {
  if (const std::string reason = unavailable(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
  EnginePool pool;
  for (std::uint64_t seed = 1; seed <= 500; ++seed) {
    const Comparison comparison = comparison_of(pool, ChainDrawer(seed).request({GetParam()}));
    EXPECT_TRUE(passes(comparison.verdict())) << "seed " << seed << ": " << command_line(comparison) << "\n"
                                              << comparison_text(comparison) << comparison.error();
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, RandomChains, testing::Values("fftw", "cuda:0"));

/// The first step that has a transform in this direction whose input is not all zeros.
std::optional<std::size_t> first_step_with(const Comparison& sound, Direction direction) {
  const Chain& chain = *sound.steps->chain;
  for (std::size_t place = 0; place < chain.parts.size(); ++place) {
    const auto* work = std::get_if<Transforming>(&chain.parts[place].work);
    if (work == nullptr ||
        !(direction == Direction::forward ? work->problem->has_forward() : work->problem->has_inverse()))
      continue;
    const fftscope::Run& run = sound.whole_runs().front();
    const StageMap& stages = place < run.earlier_parts.size() ? run.earlier_parts[place] : run.stages;
    const Array& result =
        stages
            .at(direction == Direction::forward && stages.contains(Stage::spectrum) ? Stage::spectrum
                                                                                    : Stage::output)
            .values;
    if (magnitude_of(result).l2 > 0) return chain.parts[place].step;
  }
  return std::nullopt;
}

TEST(RandomChainsWithAFault, GoWrongAtTheFirstStepThatMeetsIt) {
  EnginePool pool;
  std::set<std::size_t> steps_found;
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    const bool is_forward = seed % 2 == 0;
    ArrayRequest request =
        ChainDrawer(seed).request({"fftw", is_forward ? "injected:bad-bin" : "injected:unnormalised"});
    request.operands.input = photograph(request.operands.input.shape(), request.operands.input.type());
    request.keeps_stages = true;
    const Comparison comparison = comparison_of(pool, request);
    const auto expected = first_step_with(comparison, is_forward ? Direction::forward : Direction::inverse);
    if (!expected) continue;
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, comparison_text(comparison)));
    EXPECT_EQ(comparison.verdict(), Verdict::mismatch);
    EXPECT_EQ(comparison.timeline.deciding, *expected);
    EXPECT_THAT(comparison.at_fault(), ElementsAre(1));
    steps_found.insert(*expected);
  }
  EXPECT_GE(steps_found.size(), 3);
}

}  // namespace
}  // namespace fftscope::test
