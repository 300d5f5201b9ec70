#include <malloc.h>

#include "tests/ui/driver.hpp"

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
             saved("shifted.npy", rolled(spectrum, {3, 0}))};
  }

  template <class Widget>
  Widget* anyVisible(const QStringList& names) {
    QList<Widget*> widgets = window.findChildren<Widget*>();
    widgets.removeIf([&](const Widget* one) {
      return !names.contains(one->objectName()) || !one->isVisible() || !one->isEnabled();
    });
    return widgets.empty() ? nullptr : widgets[dice.between(0, widgets.size() - 1)];
  }

  void doAnything() {
    const auto anyFile = [this] { return files[dice.between(0, std::ssize(files) - 1)]; };
    const Index choice = dice.between(0, 12);
    if (choice == 0) {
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
      const std::string engine =
          dice.pick({"fftw", "opencv", "reference", "injected:bad-bin", "injected:idle-repeats", "cuda:99"});
      window.workspace().document().change([&](Request& request) { request.sides.back() = engine; });
    } else if (choice == 9) {
      find<QTabBar>("toolTabs").setCurrentIndex(dice.coin() ? 1 : 0);
      auto* mode = anyVisible<QAbstractButton>({"viewMode", "experimentMode", "showVerdict", "showMeasures"});
      if (mode != nullptr) mode->click();
    } else if (choice == 6 || choice > 10) {
      auto* button = anyVisible<QAbstractButton>(
          {"cancel",      "undoIt",       "goToWorst",   "hann",        "centered", "erase",       "spike",
           "clear",       "rerun",        "conventions", "acceptIt",    "fourier0", "fourier1",    "fourier2",
           "flip0",       "play2",        "playScan",    "threePlanes", "rotate",   "findOutlier", "findNan",
           "findMaximum", "eraseFinding", "notKspace",   "notRole",     "wave",     "viewCentred", "fitShift",
           "fitScale",    "showPhase",    "log"});
      if (button != nullptr) QTest::mouseClick(button, Qt::LeftButton, {}, {8, 8});
    } else if (choice == 7) {
      QTest::mouseClick(&figure(), Qt::LeftButton, {},
                        {static_cast<int>(dice.between(0, 700)), static_cast<int>(dice.between(0, 500))});
    } else {
      const auto key =
          dice.pick({Qt::Key_G, Qt::Key_K, Qt::Key_L, Qt::Key_M, Qt::Key_I, Qt::Key_Plus, Qt::Key_BracketLeft,
                     Qt::Key_PageDown, Qt::Key_Escape, Qt::Key_W, Qt::Key_Z});
      QTest::keyClick(&figure(), key, key == Qt::Key_Z ? Qt::ControlModifier : Qt::NoModifier);
    }
    QTest::qWait(static_cast<int>(dice.between(0, 12)));
  }

  /// A verdict that is not marked as stale must be about the settings on the screen.
  void expectVerdictIsCurrent() {
    const Document& document = window.workspace().document();
    const std::string verdict = text("verdict");
    if (!document.judged() || !window.workspace().judges() || verdict.starts_with("Stale")) return;
    const Study& study = *document.judged();
    const Request& request = document.request();
    EXPECT_THAT(verdict, testing::StartsWith(headline(study)));
    ASSERT_EQ(study.runs.size(), request.sides.size());
    const Side& last = request.sides.back();
    EXPECT_EQ(study.runs.back().engine,
              last.index() == 0 ? std::get<std::string>(last) : std::get<fftscope::Run>(last).engine);
    EXPECT_TRUE(study.stated == request.experiment);
  }

  std::vector<std::string> files;
  Dice dice{8};
};

TEST_F(Stress, AThousandRandomActionsAndAQuitInMidRun) {
  std::vector<std::size_t> heap;
  for (int action = 1; action <= 1000; ++action) {
    doAnything();
    expectVerdictIsCurrent();
    if (action % 250 != 0) continue;
    runOn(files.front());
    heap.push_back(mallinfo2().uordblks + mallinfo2().hblkhd + mapped_bytes_in_use());
  }
  EXPECT_LT(heap.back(), heap.front() + (std::size_t{16} << 20));
  drop({saved("large.npy", noise({1024, 1024}))});
  find<QAbstractButton>("experimentMode").click();
  ASSERT_TRUE(QTest::qWaitFor([this] { return text("timings").starts_with("Running"); }, 60'000));
  EXPECT_TRUE(window.close());
}

}  // namespace
}  // namespace fftscope::ui
