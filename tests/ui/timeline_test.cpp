#include "tests/support/dumps.hpp"
#include "tests/ui/driver.hpp"
#include "ui/model/bookmark.hpp"
#include "ui/plots/plot.hpp"

namespace fftscope::ui {
namespace {

class TimelineInWindow : public Driver {
 protected:
  static Array ported(int step) { return disturbed(state_at(step), step < 23 ? 2e-8 * step : 2e-3); }

  void dropFolders(int portedSteps) {
    write_dumps(folder.path("cpu"), 30, state_at);
    write_dumps(folder.path("gpu"), portedSteps, ported);
    drop({folder.path("cpu"), folder.path("gpu")});
  }

  void clickStep(int step) {
    auto& plot = find<Plot>("timeline");
    plot.replot();
    QTest::mouseClick(&plot, Qt::LeftButton, {},
                      {qRound(plot.xAxis->coordToPixel(step)), plot.axisRect()->center().y()});
    settle();
  }

  bool comesToSay(const std::string& words) {
    const bool says = QTest::qWaitFor([&] { return verdict().find(words) != std::string::npos; }, 60'000);
    settle();
    return says;
  }

  Array shownA() { return scene().columns.front().subject.a; }
};

TEST_F(TimelineInWindow, OpensAtTheFirstJumpAndShowsAnyStep) {
  dropFolders(30);
  EXPECT_THAT(verdict(), HasSubstr("The first dump that goes wrong is 23.npy."));
  EXPECT_EQ(relative_error(state_at(23), shownA()), 0);
  expectPanelsAreDrawn("timeline");
  clickStep(7);
  press(Qt::Key_Right);
  EXPECT_THAT(text("shownStep"), HasSubstr("8.npy: rounding"));
  EXPECT_THAT(verdict(), HasSubstr("Mismatch"));
  EXPECT_EQ(relative_error(state_at(8), shownA()), 0);
  EXPECT_EQ(Bookmark::of(window.workspace().state()).restore().step, 7);
  click("followSeries");
  EXPECT_THAT(text("shownStep"), HasSubstr("23.npy: mismatch"));
  chooseFromMenu("Export", "Timeline");
  answerFileDialog(folder.path("steps.csv"));
  EXPECT_THAT(folder.read("steps.csv"), HasSubstr("23,23.npy,#.npy,mismatch"));
}

TEST_F(TimelineInWindow, OpensRecordings) {
  for (const QString& name : QStringList{"solve", "solve bug", "inverse-twice"}) {
    const QString programs = QCoreApplication::applicationDirPath();
    QProcess recorder;
    recorder.setWorkingDirectory(QString::fromStdString(folder.path()));
    recorder.start(
        programs + "/fftscope-cli",
        QStringList{"record", "--capture", name + ".h5", "--", programs + "/fftw-client"} + name.split(' '));
    ASSERT_TRUE(recorder.waitForFinished(-1));
  }
  drop({folder.path("solve.h5"), folder.path("solve bug.h5")});
  EXPECT_THAT(verdict(), HasSubstr("between call 79"));
  EXPECT_EQ(shownA().shape(), Shape({32, 17}));
  expectPanelsAreDrawn("two-recordings");
  drop({folder.path("inverse-twice.h5")});
  EXPECT_THAT(verdict(), HasSubstr("Mismatch at call 3 of 3"));
  expectPanelsAreDrawn("recording");
  clickStep(1);
  EXPECT_THAT(text("shownStep"), HasSubstr("call 1 of 3: rounding"));
  folder.write("inverse-twice.h5", folder.read("solve.h5"));
  EXPECT_TRUE(comesToSay("All 120 judged calls are right"));
}

TEST_F(TimelineInWindow, GrowsWhileTheProgramRunsAndStartsAgainWithIt) {
  dropFolders(0);
  EXPECT_THAT(verdict(), HasSubstr("B has no dump at all"));
  write_dumps(folder.path("gpu"), 10, ported);
  ASSERT_TRUE(comesToSay("B stops after 10.npy"));
  EXPECT_EQ(relative_error(state_at(10), shownA()), 0);
  clickStep(4);
  write_dumps(folder.path("gpu"), 30, ported);
  ASSERT_TRUE(comesToSay("goes wrong is 23.npy"));
  EXPECT_EQ(relative_error(state_at(4), shownA()), 0);
  std::filesystem::remove_all(folder.path("gpu"));
  ASSERT_TRUE(comesToSay("Stale"));
  write_dumps(folder.path("gpu"), 30, state_at);
  EXPECT_TRUE(comesToSay("Identical"));
}

TEST_F(TimelineInWindow, TakesAReferenceForFoldersAndForFiles) {
  write_dumps(folder.path("exact"), 30,
              [](int step) { return disturbed(widened_state_at(step), 5e-7 * step, 7); });
  dropFolders(30);
  drop({folder.path("exact"), folder.path("cpu"), folder.path("gpu")});
  click("offer");
  EXPECT_THAT(verdict(), HasSubstr("B is wrong"));
  click("dropReference");
  EXPECT_THAT(verdict(), AllOf(testing::StartsWith("Mismatch"), Not(HasSubstr("is wrong"))));
  drop({folder.path("gpu/30.npy"), folder.path("cpu/30.npy")});
  EXPECT_EQ(text("shownStep"), "");
  EXPECT_THAT(verdict(), HasSubstr("Inconclusive"));
  click("chooseReference");
  answerFileDialog(folder.path("exact/30.npy"));
  EXPECT_THAT(verdict(), HasSubstr("A is wrong"));
}

TEST_F(TimelineInWindow, ShowsAnyRoundOfAnExperiment) {
  Experiment experiment{.kernel = "gaussian:1", .iterations = 6};
  const Array image = photograph({32, 32});
  window.opener().open({{saved("image.npy", image)}, experiment, true, {"fftw"}});
  settle();
  EXPECT_THAT(text("shownStep"), HasSubstr("round 6 of 6"));
  clickStep(2);
  experiment.iterations = 2;
  EXPECT_THAT(text("shownStep"), HasSubstr("round 2 of 6"));
  EXPECT_LT(relative_error(computed(experiment, {image}), shownA()), 1e-6);
}

TEST_F(TimelineInWindow, FilesThatAreTakenOutOfTheSeriesAreStillWatched) {
  for (const char* side : {"a", "b", "c"}) write_dumps(folder.path(side), 2, state_at);
  drop({folder.path("a"), folder.path("b"), folder.path("c")});
  window.workspace().document().change([](ArrayRequest& request) { request.sides.pop_back(); });
  ASSERT_TRUE(comesToSay("Identical"));
  save_array(folder.path("b/2.npy"), noise(state_at(2).shape()));
  EXPECT_TRUE(comesToSay("Mismatch"));
}

}  // namespace
}  // namespace fftscope::ui
