#include "core/engine/engine_name.hpp"
#include "core/run/pipeline.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {
namespace {

Array output_of(const Problem& problem, const char* engine_name, bool is_judged) {
  const auto engine = make_engine(engine_name);
  Array output;
  Pipeline(*engine).run(problem, {.is_judged = is_judged},
                        {[](Stage stage) { return stage == Stage::output; },
                         [&](Stage /*stage*/, const StageValues& values) { output = values.values; }});
  return output;
}

TEST(Shortcuts, ConvolveAsTheLibrarysOwnPlansDo) {
  const std::vector<std::pair<Shape, Shape>> shapes{{{37, 50}, {5, 4}},
                                                    {{3, 20, 21}, {3, 3}},
                                                    {{9, 10, 13}, {3, 2, 5}},
                                                    {{700, 30}, {9, 1}},
                                                    {{1, 9000}, {1, 7}}};
  for (const auto& [shape, kernel] : shapes) {
    for (const ElementType type : {float32, complex128}) {
      for (const Mode mode : {Mode::circular, Mode::same, Mode::full, Mode::valid}) {
        for (const Placement placement : {Placement::out_of_place, Placement::in_place}) {
          Experiment experiment{.kernel = "file"};
          experiment.axes = last_axes(static_cast<int>(shape.size()), static_cast<int>(kernel.size()));
          experiment.mode = mode;
          experiment.norm = placement == Placement::in_place ? Norm::ortho : Norm::backward;
          experiment.placement = placement;
          const Problem problem(experiment, {noise(shape, type, 1), noise(kernel, type, 2)});
          const Array judged = output_of(problem, "fftw", true);
          const double limit = 32 * format_of(type.precision).unit_roundoff();
          EXPECT_LT(relative_error(judged, output_of(problem, "fftw", false)), limit)
              << format_shape(shape) << name_of(mode);
          EXPECT_LT(relative_error(judged, output_of(problem, "reference", true)), limit)
              << format_shape(shape) << name_of(mode);
        }
      }
    }
  }
}

TEST(Shortcuts, NeverGoRoundAnInjectedFault) {
  const Problem problem({.kernel = "file"}, {noise({32, 32}, float32, 1), noise({3, 3}, float32, 2)});
  EXPECT_GT(
      relative_error(output_of(problem, "fftw", false), output_of(problem, "injected:flipped-kernel", false)),
      0.1);
}

}  // namespace
}  // namespace fftscope::test
