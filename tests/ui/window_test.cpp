#include "core/capture/capture.hpp"
#include "core/compare/request_loading.hpp"
#include "core/compare/sweep.hpp"
#include "core/formats/hdf5_file.hpp"
#include "tests/ui/driver.hpp"
#include "ui/model/bookmark.hpp"
#include "ui/plots/charts.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

class Window : public Driver {
 protected:
  void dropPair() {
    drop({saved("a.npy", photograph({40, 60})), saved("b.npy", rolled(photograph({40, 60}), {9, 9}))});
  }

  void runCheck(const QString& name) {
    chooseFromMenu("Run", name);
    if (auto* sizes = window.findChild<QLineEdit*>("sizes")) {
      find<QComboBox>("engine").setEditText("injected:idle-repeats");
      QTest::keyClicks(sizes, "64,163");
    }
    click("run");
    ASSERT_TRUE(QTest::qWaitFor([this] { return text("run") == "Run"; }, 100'000));
    QTest::qWait(20);  // Plots are drawn on the next turn of the event loop.
    if (const QString target = qEnvironmentVariable("FFTSCOPE_SCREENSHOTS"); !target.isEmpty())
      find<QDialog>().grab().save(target + "/check-" + name + ".png");
  }
};

TEST_F(Window, AColourPhotographAsAnExamplesInputIsTransformedAlongItsRowsAndColumns) {
  const Array planes =
      photograph({3, 40, 60}).with_metadata({.roles = {AxisRole::colour, AxisRole::none, AxisRole::none}});
  for (const auto& [path, axes] : {std::pair(saved("planes.h5", planes), Axes{1, 2}),
                                   {saved("pixels.npy", transposed(planes, {1, 2, 0})), Axes{0, 1}}}) {
    for (const char* example : {"gpu", "blur"}) {
      openExample(example);
      window.opener().chooseInput();
      answerFileDialog(path);
      const ArrayRequest& request = window.workspace().document().request();
      EXPECT_EQ(Problem(request.experiment, request.operands).experiment.axes, axes) << example << path;
    }
  }
}

TEST_F(Window, ZoomPanAndContrastAreShared) {
  dropPair();
  const QImage before = picture(1);
  const QPointF point = panel(0).center();
  QWheelEvent wheel(point, figure().mapToGlobal(point), {}, {0, 480}, Qt::NoButton, {}, Qt::NoScrollPhase,
                    false);
  QCoreApplication::sendEvent(&figure(), &wheel);
  const QImage zoomed = picture(1);
  EXPECT_NE(zoomed, before);
  drag(figure(), panel(0).center(), panel(0).center() + QPoint(40, 0));
  EXPECT_LT(window.workspace().viewSettings().viewport.x, 0.47);
  press(Qt::Key_F);
  press(Qt::Key_Escape);
  EXPECT_EQ(picture(1), before);
  drag(figure(), panel(0).center(), panel(0).center() - QPoint(0, 60), Qt::RightButton);
  EXPECT_GT(sum_of(greysOf(picture(1))).real(), 1.2 * sum_of(greysOf(before)).real());
}

TEST_F(Window, SpaceFlipsAndADoubleClickEnlarges) {
  dropPair();
  const QImage b = picture(1);
  QTest::keyPress(&figure(), Qt::Key_Space);
  EXPECT_EQ(picture(0), b);
  QTest::keyRelease(&figure(), Qt::Key_Space);
  EXPECT_NE(picture(0), b);
  press(Qt::Key_W);
  const QRect rightHalf(b.width() * 2 / 3, b.height() / 2, b.width() / 4, b.height() / 3);
  EXPECT_EQ(picture(0).copy(rightHalf), b.copy(rightHalf));
  QTest::mouseDClick(&figure(), Qt::LeftButton, {}, panel(2).center());
  EXPECT_EQ(figure().cells().size(), 1);
}

TEST_F(Window, ADraggedRegionIsMeasured) {
  drop({saved("a.npy", make_pattern(Pattern::ones, {20, 20})), saved("b.npy", noise({20, 20}, float32))});
  drag(figure(), panel(0).topLeft() + QPoint(2, 2), panel(0).center() - QPoint(3, 3), Qt::LeftButton,
       Qt::ShiftModifier);
  EXPECT_THAT(text("region"), HasSubstr("In 100 samples: A mean 1 ± 0"));
}

TEST_F(Window, AnErrorLeavesTheLastGoodState) {
  openExample("blur");
  const QImage before = picture(1);
  drop({folder.write("<b>broken.npy", "\x93NUMPY")});
  EXPECT_THAT(find<QLabel>("notice").text().toStdString(), HasSubstr("<b>broken.npy is damaged"));
  EXPECT_THAT(verdict(), HasSubstr("Rounding only"));
  choose("kernel", "lowpass");
  choose("mode", "Same");
  EXPECT_THAT(text("notice"), HasSubstr("circular only"));
  EXPECT_EQ(find<QComboBox>("mode").currentText(), "Circular");
}

TEST_F(Window, ACancelledChangeLeavesAStaleVerdict) {
  openExample("blur");
  QTest::keyClick(&figure(), Qt::Key_Up);
  EXPECT_THAT(verdict(), testing::StartsWith("Working"));
  click("cancel");
  EXPECT_THAT(verdict(), testing::StartsWith("Stale"));
  click("nextStepButton");
  EXPECT_THAT(verdict(), testing::StartsWith("Rounding only"));
}

TEST_F(Window, ARecordedRunIsNeverJudgedUnderOtherSettings) {
  openExample("gpu");
  choose("kernel", "box");
  EXPECT_THAT(verdict(), HasSubstr("Rounding only"));
  EXPECT_EQ(find<QComboBox>("sideB").currentText(), "Reference");
  press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_TRUE(find<QComboBox>("sideB").currentText().contains("recorded"));
}

TEST_F(Window, EitherSideCanBeAnEngineAFileOrACapture) {
  const Array image = photograph({30, 40});
  runOn(saved("image.npy", image));
  choose("sideA", "OpenCV");
  press(Qt::Key_S, Qt::ControlModifier);
  answerFileDialog(folder.path("run"));
  choose("sideB", "A file");
  answerFileDialog(saved("theirs.npy", rolled(computed({}, {image}), {8, 8})));
  click("showDetails");
  EXPECT_THAT(text("assumed"), HasSubstr("Kernel origin corner"));
  choose("kernelOrigin", "Middle");
  EXPECT_THAT(verdict(), testing::ContainsRegex("is wrong.*the kernel's radius"));
  choose("sideB", "A file");
  answerFileDialog(folder.path("run.h5"));
  EXPECT_THAT(find<QComboBox>("sideB").currentText().toStdString(), HasSubstr("(recorded)"));
  EXPECT_THAT(verdict(), testing::ContainsRegex("^(Identical|Rounding only)"));
  drop({folder.path("run.h5")});
  chooseFromMenu("Export", "Report");
  type("Seen on <node 7>");
  answerFileDialog(folder.path("report"));
  EXPECT_THAT(folder.read("report.html"),
              testing::AllOf(HasSubstr("run.h5"), HasSubstr("Seen on &#60;node 7&#62;")));
}

TEST_F(Window, FinishesEveryExportThatWaitsBehindASlowOne) {
  dropPair();
  {
    const auto slowDisk = lock_hdf5();
    for (const std::string name : {"first", "lost", "third", "fourth"}) {
      std::filesystem::create_directory(folder.path(name));
      startMenuItem("Export", "Capture");
      startAnswer(folder.path(name + "/run.h5"));
      QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
    std::filesystem::remove(folder.path("lost"));
  }
  settle();
  for (const std::string name : {"first", "third", "fourth"})
    EXPECT_TRUE(is_capture(folder.path(name + "/run.h5"))) << name;
  EXPECT_THAT(window.workspace().document().error().toStdString(),
              HasSubstr("lost/run.h5 cannot be written"));
}

TEST_F(Window, KeepsNoVerdictOverAFileThatIsGoneAndReadsItWhenItIsBack) {
  const Array values = noise({20, 30});
  drop({saved("a.npy", values), saved("b.npy", values)});
  std::filesystem::remove(folder.path("b.npy"));
  ASSERT_TRUE(QTest::qWaitFor([this] { return text("notice").find("b.npy") != std::string::npos; }, 20'000));
  EXPECT_THAT(verdict(), testing::StartsWith("Stale"));
  saved("b.npy", rolled(values, {0, 1}));
  EXPECT_TRUE(QTest::qWaitFor([this] { return verdict().starts_with("Mismatch"); }, 20'000));
}

TEST_F(Window, OpensADroppedFolderAndSaysWhatIsOddInIt) {
  std::filesystem::create_directory(folder.path("stack"));
  for (const int slice : {1, 2, 4})
    saved("stack/" + std::to_string(slice) + ".npy", noise({20, 30}, float32, slice));
  drop({folder.path("stack")});
  EXPECT_EQ(window.workspace().state().viewing.data.shape(), (Shape{3, 20, 30}));
  EXPECT_THAT(text("notice"), HasSubstr("A slice seems to be missing"));
}

TEST_F(Window, ReloadsAFileThatChanges) {
  dropPair();
  saved("b.npy", photograph({40, 60}));
  EXPECT_TRUE(QTest::qWaitFor([this] { return verdict().starts_with("Identical"); }, 20'000));
}

TEST_F(Window, KeepsTheFileBesideACaptureThatChanges) {
  const auto capture = [this](std::uint64_t seed) {
    const Array values = noise({8, 9}, float32, seed);
    write_capture(folder.path("run.h5"), capture_of(comparison_of({{}, {values}, {"fftw"}, 1, true})));
    return computed({}, {values});
  };
  const Array later = capture(2);
  capture(1);
  drop({folder.path("run.h5"), saved("b.npy", later)});
  EXPECT_THAT(verdict(), testing::StartsWith("Mismatch"));
  capture(2);
  ASSERT_TRUE(QTest::qWaitFor([this] { return verdict().starts_with("Rounding only"); }, 20'000))
      << verdict() << text("notice");
  EXPECT_EQ(find<QComboBox>("sideB").currentText(), "b.npy");
}

TEST_F(Window, ACaptionGoesWithItsExample) {
  openExample("blur");
  press(Qt::Key_Up);
  EXPECT_THAT(text("notice"), HasSubstr("Blurring"));
  choose("kernel", "sharpen");
  EXPECT_EQ(text("notice"), "");
}

TEST_F(Window, AKeyThatCannotActSaysWhy) {
  drop({saved("a.npy", photograph({20, 30}))});
  press(Qt::Key_C);
  EXPECT_THAT(window.statusBar()->currentMessage().toStdString(),
              HasSubstr("No axis is known to count coils"));
  EXPECT_FALSE(find<QToolButton>("showPhase").isEnabled());
  EXPECT_EQ(find<QToolButton>("showPhase").toolTip(), "These values are real.");
}

TEST_F(Window, MenusFollowTheTheme) {
  for (int turn = 0; turn < 2; ++turn) {
    press(Qt::Key_T);
    const Array greys = greysOf(window.menuBar()->grab({0, 0, 300, 24}).toImage());
    const auto [darkest, brightest] = std::ranges::minmax(greys.values<float>());
    EXPECT_GT(brightest - darkest, 120);
  }
}

TEST_F(Window, FoldsAwayWhatIsAllZeroAndNamesEachDifference) {
  const Array a =
      mapped(photograph({20, 30}, complex64), [](Complex value, Index /*i*/) { return 1 + std::abs(value); });
  drop(
      {saved("a.npy", a), saved("b.npy", mapped(a, [](Complex value, Index /*i*/) { return 2.0 * value; }))});
  EXPECT_EQ(scene().columns.size(), 2);
  drop({folder.path("a.npy"),
        saved("c.npy", mapped(a, [](Complex value, Index /*i*/) { return Complex(0, 1) * value; }))});
  choose("difference", "Signed");
  EXPECT_EQ(scene().tiles.at(8).remark, "|B − A|");
  choose("difference", "|B| − |A|");
  EXPECT_EQ(scene().tiles.at(8).remark, "|B| − |A|");
  EXPECT_EQ(scene().tiles.at(8).notice, "No difference");
}

TEST_F(Window, AsksForTheShapeOfARawDump) {
  const Array values = noise({32, 32});
  drop({saved("a.npy", values), folder.write("b.bin", {reinterpret_cast<const char*>(values.bytes().data()),
                                                       values.bytes().size()})});
  EXPECT_EQ(find<QDialog>("layoutDialog").findChild<QLineEdit*>({}, Qt::FindDirectChildrenOnly)->text(),
            "32x32");
  QTest::keyClick(&find<QDialog>("layoutDialog"), Qt::Key_Return);
  settle();
  EXPECT_THAT(verdict(), testing::StartsWith("Identical"));
  press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
              HasSubstr("b.bin::shape=32x32,dtype=complex64"));
}

TEST_F(Window, ShowsTheExecutionThatWentWrong) {
  openExample("sometimes");
  EXPECT_EQ(find<QComboBox>("execution").currentText(), "Execution 2");
  EXPECT_TRUE(scene().assessment.value().exceeds_bounds());
  choose("execution", "Execution 1");
  EXPECT_TRUE(scene().assessment.value().agrees());
  runCheck("Repeats");
  EXPECT_THAT(text("summary"), HasSubstr("executions 2, 5, 7"));
}

TEST_F(Window, ASweepsPointOpens) {
  runCheck("Sweep");
  EXPECT_THAT(text("summary"), HasSubstr("all have a prime factor above 127"));
  auto& plot = static_cast<Plot&>(find<QCustomPlot>("checkPlot"));
  QTest::mouseClick(&plot, Qt::LeftButton, {},
                    plot.graph(plot.graphCount() - 1)->dataPixelPosition(0).toPoint());
  settle();
  EXPECT_THAT(verdict(), HasSubstr("not-written"));
}

TEST_F(Window, PlotsDriftAndTimings) {
  runOn(saved("image.npy", photograph({16, 16})));
  runCheck("Drift");
  EXPECT_EQ(find<QCustomPlot>("checkPlot").graph(1)->dataCount(), 100);
  find<QDialog>().close();
  settle();
  runCheck("Benchmark");
  EXPECT_THAT(text("summary"), HasSubstr("from host to host"));
}

TEST_F(Window, FitsALogPlotAfterANegativeOne) {
  Plot plot("profile", {}, {});
  plot.yAxis->setRange(-50, 1);
  plot.addCurve({{0, 1}, {2, 300}}, Qt::blue);
  Plot::makeLogarithmic(plot.yAxis);
  plot.fit();
  EXPECT_TRUE(plot.yAxis->range().contains(2) && plot.yAxis->range().contains(300));
}

TEST_F(Window, EndsATimingsBarAtItsTime) {
  Plot plot("bench", {}, {});
  drawBench(plot, {{.timings = {.plan = 2e-6}, .total = 1}});
  plot.replot();
  const double top = plot.plottable()->interface1D()->dataPixelPosition(0).y();
  EXPECT_NEAR(plot.yAxis->pixelToCoord(top), 2e-3, 1e-6);
}

TEST_F(Window, NeverOffersToCompareAFileWithItself) {
  const Array values = noise({16, 24});
  drop({saved("a.npy", values), saved("b.npy", jittered(values)), saved("c.npy", rolled(values, {1, 0}))});
  click("showVerdict");
  const auto& first = find<QComboBox>("sideA");
  EXPECT_EQ(first.findText(find<QComboBox>("sideB").currentText()), -1);
  choose("sideA", "b.npy");
  EXPECT_THAT(verdict(), testing::StartsWith("Mismatch"));
  EXPECT_THAT(window.windowTitle().toStdString(), testing::StartsWith("b.npy and c.npy"));
}

TEST_F(Window, AnArrowNeverCancelsAFileThatIsLoading) {
  openExample("blur");
  startDrop({saved("mine.npy", noise({16, 24}))});
  QTest::keyClick(&figure(), Qt::Key_Right);
  settle();
  press(Qt::Key_Right);
  EXPECT_EQ(window.workspace().state().title, "mine.npy");
}

TEST_F(Window, ReadsAFileThatChangesAgainWhileItIsBeingRead) {
  const Array values = noise({16, 24});
  drop({saved("a.npy", values), saved("b.npy", values)});
  const Document& document = window.workspace().document();
  bool hasChangedAgain = false;
  const auto link = QObject::connect(&document, &Document::requestChanged, [&] {
    if (!std::exchange(hasChangedAgain, true)) saved("b.npy", rolled(values, {1, 0}));
  });
  saved("b.npy", jittered(values));
  EXPECT_TRUE(QTest::qWaitFor([&] { return verdict().starts_with("Mismatch"); }, 60'000));
  QObject::disconnect(link);
}

TEST_F(Window, ABookmarkKeepsTheOrderOfSidesAndSaysWhichLibraryItDropped) {
  const Array input = noise({16, 24});
  write_capture(folder.path("c.h5"), capture_of(comparison_of({plain_fft, {input}, {"fftw"}})));
  drop({saved("mine.npy", computed(plain_fft, {input})), folder.path("c.h5")});
  Bookmark bookmark = Bookmark::of(window.workspace().state());
  EXPECT_EQ(source_of(bookmark.restore().request.sides.front()), folder.path("mine.npy"));
  bookmark.engines = {"me@far/cuda:0", "cuda:0@/opt/libcufft.so"};
  const Bookmark read =
      bookmarksFromJson(bookmarksToJson({bookmark}, QDir::root()), QDir::root(), "talk").front();
  EXPECT_THAT(read.engines, ElementsAre("me@far/cuda:0", "cuda:0"));
  EXPECT_THAT(read.caption, HasSubstr("cuda:0@libcufft.so"));
}

TEST_F(Window, ATalkNamesNoFolderAndStillFindsItsData) {
  for (const char* name : {"old/talks", "old/Jane Doe", "old/John Smith"})
    std::filesystem::create_directories(folder.path(name));
  const auto real = [&](const std::string& top) { return folder.path(top + "/Jane Doe/scan.npy"); };
  const auto imaginary = [&](const std::string& top) { return folder.path(top + "/John Smith/scan.npy"); };
  const Bookmark bookmark{.sources = {real("old") + "::imag=" + imaginary("old"), imaginary("old")},
                          .experiment = {.input = "/home/Jane/input.npy"},
                          .operandsAreStored = true,
                          .engines = {"cuda:0@/home/Jane/libcufft.so"},
                          .titles = {"FFTW in /home/Jane/run.h5"}};
  const QDir before(qs(folder.path("old/talks")));
  const std::string talk = bookmarksToJson({bookmark}, before);
  EXPECT_THAT(talk, Not(testing::ContainsRegex("Jane|John|Smith|home")));
  const std::string plain = bookmarksToJson({bookmark}, before, FolderNames::kept);
  std::filesystem::rename(folder.path("old"), folder.path("new"));
  for (const std::string& text : {talk, plain}) {
    EXPECT_THAT(bookmarksFromJson(text, QDir(qs(folder.path("new/talks"))), "talk").front().sources,
                ElementsAre(real("new") + "::imag=" + imaginary("new"), imaginary("new")));
  }
}

}  // namespace
}  // namespace fftscope::ui
