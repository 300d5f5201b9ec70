#include "tests/support/steps.hpp"

#include "core/capture/capture.hpp"
#include "tests/ui/driver.hpp"
#include "ui/model/bookmark.hpp"

namespace fftscope::ui {
namespace {

class StepsInWindow : public Driver {
 protected:
  void addStep(const QString& text) {
    const QList<QAction*> actions = find<QToolButton>("addStep").menu()->actions();
    (*std::ranges::find(actions, text, &QAction::text))->trigger();
    settle();
  }

  void retype(int row, const std::string& text) {
    find<QListWidget>("steps").item(row)->setText(QString::fromStdString(text));
    settle();
  }

  std::vector<std::string> listed() {
    std::vector<std::string> texts(find<QListWidget>("steps").count());
    for (int row = 0; row < std::ssize(texts); ++row)
      texts[row] = find<QListWidget>("steps").item(row)->text().toStdString();
    return texts;
  }
};

TEST_F(StepsInWindow, GrowFromTheExperimentAndAreEditedInTheirList) {
  const Array picture = photograph({48, 64});
  runOn(saved("picture.npy", picture));
  addStep("wiener gaussian:2 0.01");
  EXPECT_THAT(listed(), ElementsAre("convolve gaussian:2", "wiener gaussian:2 0.01"));
  const std::string blur = "convolve " + saved("psf.npy", array_of({1, 3}, {0.25, 0.5, 0.25}));
  retype(0, blur);
  click("stepUp");
  EXPECT_THAT(listed(), ElementsAre("wiener gaussian:2 0.01", blur));
  EXPECT_THAT(text("verdict"), HasSubstr("Rounding only"));
  retype(0, "filter 2*q");
  EXPECT_THAT(window.workspace().document().error().toStdString(), HasSubstr("2* >>> q"));
  EXPECT_THAT(listed(), ElementsAre("wiener gaussian:2 0.01", blur));
  click("removeStep");
  const QDir talkFolder(QString::fromStdString(folder.path()));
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
  auto& list = find<QListWidget>("steps");
  list.editItem(list.item(0));
  auto* editor = list.findChild<QLineEdit*>();
  QTest::keyClicks(editor, "lowpass 0.2");
  QTest::keyClick(editor, Qt::Key_Return);
  settle();
  EXPECT_THAT(listed(), ElementsAre("lowpass 0.2"));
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
