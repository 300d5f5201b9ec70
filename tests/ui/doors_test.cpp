#include "tests/support/drawn_pairs.hpp"
#include "tests/ui/driver.hpp"

namespace fftscope::ui {
namespace {

using WindowDoor = Driver;

TEST_F(WindowDoor, GivesTheAnswerOfTheCommandLine) {
  Dice dice(6);
  for (int trial = 0; trial < 16; ++trial) {
    const DrawnPair pair = draw_pair(dice);
    const std::string number = std::to_string(trial);
    const std::vector<std::string> sources{saved("a" + number + ".npy", pair.a),
                                           saved("b" + number + ".npy", pair.b)};
    const Experiment stated{.input = pair.input.empty() ? "" : saved("x" + number + ".npy", pair.input),
                            .operation = Operation::unknown};
    window.opener().open({sources, stated});
    settle();
    EXPECT_EQ(comparison_text(*window.workspace().document().judged()),
              comparison_text(answered({given_sources(sources), stated})))
        << pair.description;
  }
}

}  // namespace
}  // namespace fftscope::ui
