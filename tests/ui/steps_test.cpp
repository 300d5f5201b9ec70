#include "tests/support/steps.hpp"

#include "core/capture/capture.hpp"
#include "tests/ui/driver.hpp"
#include "ui/model/bookmark.hpp"
#include "ui/widgets/step_card.hpp"

namespace fftscope::ui {
namespace {

class StepsInWindow : public Driver {
 protected:
  StepCard& card(int place) { return *window.findChildren<StepCard*>().at(place); }

  void clickOnCard(int place, const QString& name) {
    QTest::mouseClick(card(place).findChild<QAbstractButton*>(name), Qt::LeftButton, {}, {7, 8});
    settle();
  }

  void retype(const std::string& text) {
    auto& line = reach<QLineEdit>("stepText");
    line.selectAll();
    QTest::keyClicks(&line, qs(text));
    QTest::keyClick(&line, Qt::Key_Return);
    settle();
  }
};

TEST_F(StepsInWindow, AreSwitchedOffAndComeDownToOneOperationAgain) {
  const Array picture = photograph({48, 64});
  runOn(saved("picture.npy", picture));
  addStep("Add noise");
  clickOnCard(0, "stepSwitch");
  EXPECT_THAT(steps(), ElementsAre("noise 0.02"));
  clickOnCard(1, "stepSwitch");
  EXPECT_LT(relative_error(picture, shown(0)), 1e-5);
  clickOnCard(0, "stepSwitch");
  EXPECT_THAT(window.workspace().state().request.experiment.steps, IsEmpty());
  EXPECT_LT(relative_error(computed({}, {picture}), shown(0)), 1e-5);
  clickOnCard(1, "removeStep");
  EXPECT_FALSE(card(1).isVisible());
}

TEST_F(StepsInWindow, TakeAKernelFromAFileAndKeepItInATalk) {
  runOn(saved("picture.npy", photograph({48, 64})));
  addStep("Deconvolve (Wiener)");
  choose("kernel", "A file…");
  const std::string kernel = saved("psf.npy", array_of({1, 3}, {0.25, 0.5, 0.25}));
  answerFileDialog(kernel);
  clickOnCard(1, "stepUp");
  EXPECT_THAT(steps(), ElementsAre("wiener gaussian:2 0.01", "convolve " + kernel));
  clickOnCard(0, "removeStep");
  EXPECT_THAT(verdict(), HasSubstr("Rounding only"));

  const QDir talkFolder(qs(folder.path()));
  const DocumentState restored =
      bookmarksFromJson(bookmarksToJson({Bookmark::of(window.workspace().state())}, talkFolder), talkFolder,
                        "talk")
          .front()
          .restore();
  EXPECT_TRUE(same_bits(comparison_of(restored.request).runs.front().stages.at(Stage::output).values,
                        scene().columns.front().subject.a));
}

TEST_F(StepsInWindow, AreTypedWithSpacesAndOpenFromACaptureOnTheCommandLine) {
  openExample("derivative");
  retype("filter 2*q");
  EXPECT_THAT(window.workspace().document().error().toStdString(), HasSubstr("2* >>> q"));
  retype("lowpass 0.2");
  EXPECT_THAT(steps(), ElementsAre("lowpass 0.2"));

  const std::string path = folder.path("steps.h5");
  write_capture(path, capture_of(*window.workspace().document().judged()));
  EXPECT_EQ(load({{path}, {.input = path}}).request.experiment.steps, with_steps({"lowpass 0.2"}).steps);
}

TEST_F(StepsInWindow, ShowEachOfThreeEngines) {
  window.opener().open(
      {{"pattern:phantom::shape=64x64"}, with_steps({"hann"}), true, {"fftw", "reference", "opencv"}});
  settle();
  QStringList titles;
  for (const Tile& tile : scene().tiles) titles << tile.title;
  EXPECT_THAT(titles.join('|').toStdString(), testing::AllOf(HasSubstr("FFTW"), HasSubstr("Reference"),
                                                             HasSubstr("OpenCV"), HasSubstr("C − A")));
  expectPanelsAreDrawn("three engines");
}

TEST_F(StepsInWindow, ShowAnyStepAndTheSamplesWhereTheyLie) {
  openExample("streaks");
  ASSERT_EQ(scene().tiles.size(), 2);
  const auto filled = [&] {
    return std::ranges::count_if(values_of(shown(0)), [](Complex value) { return value != 0.0; });
  };
  const Index before = filled();
  EXPECT_EQ(shown(0).shape(), (Shape{256, 256}));
  expectPanelsAreDrawn("streaks");
  press(Qt::Key_Down);
  EXPECT_LT(filled(), before);
  click("previousStep");
  EXPECT_THAT(text("shownStep"), HasSubstr("step 1 of 2, nufft radial:"));
  EXPECT_EQ(relative_error(make_pattern(Pattern::phantom, {256, 256}), shown(1)), 0);
}

}  // namespace
}  // namespace fftscope::ui
