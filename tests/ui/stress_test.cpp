#include <malloc.h>

#include "core/engine/remote/machines.hpp"
#include "core/report/command_line.hpp"
#include "core/report/series_wording.hpp"
#include "tests/support/dumps.hpp"
#include "tests/ui/driver.hpp"
#include "ui/model/examples.hpp"

namespace fftscope::ui {
namespace {

class Stress : public Driver {
 protected:
  void SetUp() override {
    Driver::SetUp();
    const Array spectrum = computed({.operation = Operation::fft, .centered = true}, {photograph({48, 40})});
    files = {saved("image.npy", photograph({48, 40})),
             saved("kspace.cfl", spectrum),
             saved("volume.tif", noise({5, 12, 18}, float64)),
             saved("coils.npy",
                   transposed(computed({.operation = Operation::fft, .axes = {2, 3}, .centered = true},
                                       {photograph({3, 4, 16, 20}, complex64)}),
                              {2, 3, 0, 1})),
             saved("vector.npy", noise({131})),
             saved("one.npy", noise({1})),
             saved("holed.npy", with_element(spectrum, 9, NAN)),
             saved("empty.npy", noise({0, 3})),
             folder.write("bad.npy", "?"),
             saved("shifted.npy", rolled(spectrum, {3, 0})),
             folder.path("capture.h5")};
    write_capture(
        files.back(),
        capture_of(comparison_of({plain_fft, {photograph({48, 40})}, {"fftw", "injected:bad-bin"}})));
    write_dumps(folder.path("cpu"), 12, state_at);
    write_dumps(folder.path("gpu"), 12,
                [](int step) { return disturbed(state_at(step), step < 9 ? 5e-7 : 2e-3); });
    Machines& machines = *window.workspace().document().machines();
    machines.define(
        {"far",
         shell_quoted(QCoreApplication::applicationDirPath().toStdString() + "/fftscope-cli") + " serve"});
    machines.connect("far");
  }

  template <class Widget>
  Widget* anyVisible(const QStringList& names) {
    QList<Widget*> widgets = window.findChildren<Widget*>();
    widgets.removeIf([&](const Widget* one) {
      return !names.contains(one->objectName()) || !one->isVisible() || !one->isEnabled();
    });
    return widgets.empty() ? nullptr : widgets[dice.between(0, widgets.size() - 1)];
  }

  void addToTalk() {
    find<QAction>("addSlide").trigger();
    for (auto* dialog : window.findChildren<QInputDialog*>()) dialog->accept();
    window.activateWindow();
  }

  void checkProgram() {
    const QString client =
        qs(shell_quoted(QCoreApplication::applicationDirPath().toStdString() + "/fftw-client"));
    find<QAction>("checkProgram").trigger();
    find<QLineEdit>("programFolder").setText(qs(folder.path("cpu")));
    find<QLineEdit>("programCommand")
        .setText(dice.pick({client + " solve", client + " inverse-twice", QString("false")}));
    find<QLineEdit>("portCommand").setText(dice.coin() ? client + " solve bug" : "");
    find<QPushButton>("runProgram").click();
    find<QCheckBox>("groupCalls").setChecked(dice.coin());
    find<QTableView>("calls").selectRow(static_cast<int>(dice.between(0, 3)));
  }

  void addAnyStep() {
    const QList<QAction*> kinds = find<QMenu>("kindsOfStep").actions();
    // The last one asks for a file.
    if (find<QPushButton>("addStep").isVisible()) kinds[dice.between(0, kinds.size() - 2)]->trigger();
  }

  void doAnythingWithSeriesOrTalks() {
    Document& document = window.workspace().document();
    switch (dice.between(0, 10)) {
      case 0: return startDrop({folder.path("cpu"), folder.path("gpu")});
      case 1:
        return window.opener().openExample(examples()[dice.between(0, std::ssize(examples()) - 1)].name);
      case 2: return document.change([](ArrayRequest& request) { request.experiment.iterations = 3; });
      case 3: return addToTalk();
      case 4: return QTest::keyClick(&figure(), Qt::Key_F11);
      case 5: return dice.coin() ? document.swapSides() : document.redo();
      case 6: saved("vector.npy", noise({131}, complex64, dice.between(1, 9))); return;
      case 7: return checkProgram();
      case 8:
        find<QAction>(dice.pick({"replaceSlide", "slideEarlier", "slideLater", "removeSlide", "giveTalk",
                                 "leftPanel", "inspectorPanel"}))
            .trigger();
        return;
      default: return QTest::keyClick(&figure(), dice.coin() ? Qt::Key_Left : Qt::Key_Right);
    }
  }

  void doAnything() {
    const auto anyFile = [this] { return files[dice.between(0, std::ssize(files) - 1)]; };
    const Index choice = dice.between(0, 14);
    if (choice > 12) {
      doAnythingWithSeriesOrTalks();
    } else if (choice == 0) {
      std::vector<std::string> dropped(dice.pick({1, 1, 1, 2, 3}));
      std::ranges::generate(dropped, anyFile);
      startDrop(dropped);
    } else if (choice < 3) {
      auto* box = anyVisible<QComboBox>(
          {"operation", "mode",        "axes",      "precision",    "transform", "difference", "norm",
           "keep",      "outputShift", "use0",      "use1",         "use2",      "domain",     "domains",
           "fillOrder", "zeroFilling", "reference", "errorPicture", "extent",    "editAxis",   "colourMap"});
      if (box != nullptr) QTest::keyClick(box, dice.coin() ? Qt::Key_Up : Qt::Key_Down);
    } else if (choice < 5) {
      auto* slider = anyVisible<QSlider>({"lowpass", "noise", "undersample", "kernelSize", "slice0",
                                          "position0", "position2", "partial-fourier", "progress", "motion"});
      if (slider != nullptr)
        slider->setValue(static_cast<int>(dice.between(slider->minimum(), slider->maximum() / 2)));
    } else if (choice == 5) {
      const std::string engine = dice.pick({"fftw", "opencv", "reference", "injected:bad-bin",
                                            "injected:idle-repeats", "cuda:99", "far/fftw"});
      window.workspace().document().change([&](ArrayRequest& request) { request.sides.back() = engine; });
    } else if (choice == 9) {
      for (const char* fold : {"editKspace", "scan", "advanced", "showDetails"})
        find<QToolButton>(fold).setChecked(dice.between(0, 3) > 0);
      if (dice.coin())
        find<QAction>(dice.pick({"viewMode", "compareMode", "experimentMode", "showVerdict", "showMeasures"}))
            .trigger();
      if (dice.between(0, 3) == 0) addAnyStep();
      if (auto* button = anyVisible<QAbstractButton>({"dataRow", "useA", "useB", "useInput", "useRef",
                                                      "stepUp", "stepDown", "stepSwitch", "removeStep"});
          button != nullptr && dice.coin())
        button->click();
      // With nothing to compare, Compare asks for a file.
      for (auto* dialog : window.findChildren<QFileDialog*>()) dialog->reject();
      window.activateWindow();
    } else if (choice == 6 || choice > 10) {
      auto* button = anyVisible<QAbstractButton>(
          {"cancel",   "undoIt",       "goToWorst",   "hann",         "centered",     "erase",
           "spike",    "clear",        "showComplex", "explore",      "acceptIt",     "fourier0",
           "fourier1", "fourier2",     "flip0",       "play2",        "playScan",     "threePlanes",
           "rotate",   "findOutlier",  "findNan",     "findMaximum",  "eraseFinding", "notKspace",
           "notRole",  "wave",         "viewCentred", "fitShift",     "fitScale",     "showPhase",
           "log",      "previousStep", "nextStep",    "followSeries", "offer",        "dropReference"});
      if (button != nullptr) QTest::mouseClick(button, Qt::LeftButton, {}, {8, 8});
    } else if (choice == 7) {
      QTest::mouseClick(&figure(), Qt::LeftButton, {},
                        {static_cast<int>(dice.between(0, 700)), static_cast<int>(dice.between(0, 500))});
    } else {
      const auto key =
          dice.pick({Qt::Key_G, Qt::Key_K, Qt::Key_L, Qt::Key_M, Qt::Key_I, Qt::Key_Plus, Qt::Key_BracketLeft,
                     Qt::Key_PageDown, Qt::Key_Escape, Qt::Key_W, Qt::Key_Z, Qt::Key_X, Qt::Key_V});
      QTest::keyClick(&figure(), key, key == Qt::Key_Z ? Qt::ControlModifier : Qt::NoModifier);
    }
    QTest::qWait(static_cast<int>(dice.between(0, 12)));
  }

  /// A verdict that is not marked as stale must be about the settings on the screen.
  void expectVerdictIsCurrent() {
    const Document& document = window.workspace().document();
    const std::string said = verdict();
    if (!document.judged() || !window.workspace().judges() || said.empty() || said.starts_with("Stale") ||
        said.starts_with("Working"))
      return;
    const Comparison& comparison = *document.judged();
    const ArrayRequest& request = document.request();
    const SeriesPtr& series = document.state().series;
    if (series) {
      EXPECT_THAT(said, testing::StartsWith(headline(*series)));
      return;
    }
    EXPECT_THAT(said, testing::StartsWith(headline(comparison)));
    EXPECT_THAT(said, Not(HasSubstr(" --")));
    EXPECT_TRUE(std::ranges::equal(comparison.runs, request.sides, {}, &fftscope::Run::engine, source_of));
    EXPECT_TRUE(comparison.stated == request.experiment);
    EXPECT_EQ(comparison.operands.input.storage(), request.operands.input.storage());
    EXPECT_EQ(comparison.reference.source, request.reference.source);
    EXPECT_TRUE(comparison.acceptable == request.accepted);
  }

  std::vector<std::string> files;
  /// --gtest_random_seed gives other actions.
  Dice dice{8 + static_cast<std::uint64_t>(GTEST_FLAG_GET(random_seed))};
};

TEST_F(Stress, AThousandRandomActionsAndAQuitInMidRun) {
  std::vector<std::size_t> heap;
  for (int action = 1; action <= 1000; ++action) {
    doAnything();
    expectVerdictIsCurrent();
    if (action % 250 != 0) continue;
    settle();
    if (!window.menuBar()->isVisible()) press(Qt::Key_F11);
    chooseFromMenu("View", "Reset the layout");
    // The history holds the arrays of what was open, which is no leak.
    while (window.workspace().document().canUndo()) window.workspace().document().undo();
    runOn(files.front());
    heap.push_back(mallinfo2().uordblks + mallinfo2().hblkhd + mapped_bytes_in_use());
  }
  EXPECT_LT(heap.back(), heap.front() + (std::size_t{16} << 20));
  drop({saved("large.npy", noise({1024, 1024}))});
  find<QAbstractButton>("experimentMode").click();
  ASSERT_TRUE(QTest::qWaitFor([this] { return text("timings").starts_with("Running"); }, 60'000));
  window.close();
}

}  // namespace
}  // namespace fftscope::ui
