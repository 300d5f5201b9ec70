#include "core/formats/file_axes.hpp"
#include "core/view/measure/similarity.hpp"
#include "tests/ui/driver.hpp"
#include "ui/model/bookmark.hpp"
#include "ui/model/modes.hpp"
#include "ui/plots/plot.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

const Array& head() {
  static const Array phantom = make_pattern(Pattern::phantom, {128, 128});
  return phantom;
}

/// Slices by four coils, whose root sum of squares is the head in every slice.
Array coilKspace(Index slices) {
  return centredKspace(Array::generate({slices, 4, 128, 128}, complex64, [](Index i) {
    const Index coil = i / head().size() % 4;
    return head()[i % head().size()] * std::polar(1.0, 2.0 * coil) *
           std::sin((i % 128 / 128.0 + coil) * std::acos(0.0)) / std::sqrt(2.0);
  }));
}

class Viewer : public Driver {
 protected:
  const DocumentState& state() { return window.workspace().state(); }
  std::string cell(int row, int column) {
    return find<QTableWidget>("measures").item(row, column)->text().toStdString();
  }
  /// The last is 1.3 times too large, and half a pixel off.
  void dropReconstructions() {
    const auto filtered = [](const Edit& edit, const Array& input) {
      return computed({.operation = Operation::roundtrip, .edits = {edit}}, {input});
    };
    truth = filtered({Edit::Kind::lowpass, 0.4}, head());
    const Array spectrum = computed({.operation = Operation::fft, .transform = Transform::c2c}, {truth});
    const Array moved = mapped(spectrum, [](Complex value, Index i) {
      return value * std::polar(1.3, -std::acos(-1.0) * signed_frequency(i % 128, 128) / 128);
    });
    drop({saved("truth.npy", truth), saved("blurred.npy", filtered({Edit::Kind::lowpass, 0.15}, truth)),
          saved("noisy.npy", filtered({Edit::Kind::noise, 0.2}, truth)),
          saved("folded.npy", filtered({Edit::Kind::undersample, 2}, truth)),
          saved("vendor.npy", converted(computed({.operation = Operation::ifft}, {moved}), float32))});
  }

  Array truth;
};

TEST_F(Viewer, ShowsCoilsLastKspaceBesideItsCombinedImage) {
  drop({saved("scan.mat", transposed(coilKspace(1).reshaped({4, 128, 128}), {1, 2, 0}))});
  ASSERT_EQ(figure().cells().size(), 2);
  EXPECT_LT(relative_error(head(), shown(1)), 1e-5);
  EXPECT_EQ(verdict(), "");
  EXPECT_EQ(text("hint"), "Guessed from the values: this is k-space, and axis 2 counts coils.");
  EXPECT_GT(figure().width() * figure().height(), 0.6 * 1366 * 768);
  expectPanelsAreDrawn("view-coils");
  click("notRole");
  EXPECT_TRUE(find<QSlider>("position2").isVisible());
  click("showPhase");
  EXPECT_EQ(scene().tiles[1].title, "Image: phase");
  click("notKspace");
  EXPECT_EQ(figure().cells().size(), 1);
  EXPECT_EQ(text("hint"), "");
}

TEST_F(Viewer, FindsErasesAndSavesOneSpike) {
  const Array clean = coilKspace(5);
  const Index flat = ravel({3, 2, 80, 40}, clean.shape());
  drop({saved("spiked.npy", with_element(clean, flat, 900))});
  click("findOutlier");
  EXPECT_THAT(text("hint"), HasSubstr("axis 0 = 3, coil = 2, ky = 16, kx = -24 is 900"));
  const auto stripes = [this] { return std::abs(shown(1)[0]); };
  EXPECT_GT(stripes(), 0.05);
  expectPanelsAreDrawn("view-spike");
  click("eraseFinding");
  EXPECT_LT(stripes(), 0.002);
  expectPanelsAreDrawn("view-mended");
  chooseFromMenu("Export", "Edited data");
  answerFileDialog(folder.path("mended.npy"));
  EXPECT_TRUE(same_bits(load_array(folder.path("mended.npy")), with_element(clean, flat, 0)));
  click("findOutlier");
  EXPECT_EQ(window.statusBar()->currentMessage(), "No sample towers over those near it.");
}

TEST_F(Viewer, TheBrushKeepsToTheCoilThatIsShown) {
  drop({saved("coils.npy", coilKspace(1))});
  press(Qt::Key_C);
  const Array before = shown(1);
  click("erase");
  drag(figure(), panel(0).center() - QPoint(30, 0), panel(0).center() + QPoint(30, 0));
  EXPECT_GT(relative_error(before, shown(1)), 0.1);
  press(Qt::Key_PageUp);
  EXPECT_GT(std::abs(shown(0)[64 * 128 + 64]), 100);
  choose("editScope", "Draw on all");
  QTest::mouseClick(&figure(), Qt::LeftButton, {}, panel(0).center());
  press(Qt::Key_PageUp);
  EXPECT_EQ(shown(0)[64 * 128 + 64], 0.0);
}

TEST_F(Viewer, ShowsAVolumeInThreePlanesAMontageAProjectionAndItsSpectrum) {
  const Array volume = make_pattern(Pattern::phantom, {20, 64, 80});
  for (const auto& [name, unit] : {std::pair("head.nii", "mm"), {"stack.tif", "µm"}}) {
    drop({saved(name, described(volume, {{20, "z", AxisRole::slice, 1.5, unit},
                                         {64, "y", {}, 0.5, unit},
                                         {80, "x", {}, 0.5, unit}}))});
    click("threePlanes");
    ASSERT_EQ(figure().cells().size(), 3);
    EXPECT_NEAR(panel(1).width(), panel(0).width(), 1);
    EXPECT_NEAR(panel(1).height(), panel(0).width() * 30.0 / 40, 1.5);
    EXPECT_NEAR(panel(2).width(), panel(0).height(), 1);
    QTest::mouseClick(&figure(), Qt::LeftButton, {}, panel(0).center() + QPoint(panel(0).width() / 4 + 2, 0));
    settle();
    EXPECT_EQ(scene().tiles[2].remark, "x = 60");
    expectPanelsAreDrawn("view-planes");
    for (const char* button : {"fourier0", "fourier1", "fourier2"}) click(button);
    window.statusBar()->clearMessage();
    hover(panel(0).center());
    EXPECT_THAT(text("readout"), HasSubstr(std::string("cycles/") + unit));
    EXPECT_NEAR(scene().tiles[1].map.rows.label.spacing.value(), 1 / 30.0, 1e-6);
    EXPECT_NEAR(magnitude_of(shown(0)).peak / sum_of(volume).real(), 1, 1e-5);
    expectPanelsAreDrawn("view-spectrum");

    press(Qt::Key_K);
    choose("use0", "Montage");
    EXPECT_EQ(shown(0).size(), volume.size());
    EXPECT_NEAR(sum_of(shown(0)).real(), sum_of(volume).real(), 1e-3);
    expectPanelsAreDrawn("view-montage");
    choose("use0", "Maximum");
    for (Index i = 0; i < volume.size(); ++i)
      ASSERT_GE(shown(0)[scene().tiles[0].map.rows.position(i / 80) * 80 + i % 80].real(), volume[i].real());
    EXPECT_EQ(magnitude_of(shown(0)).peak, magnitude_of(volume).peak);
    saveFigure(std::string(name) + ".svg");
    EXPECT_THAT(folder.read(std::string(name) + ".svg"), HasSubstr(std::string(">5 ") + unit + "</text>"));
  }
}

TEST_F(Viewer, FitsAndMeasuresFourReconstructions) {
  dropReconstructions();
  EXPECT_EQ(figure().cells().size(), 9);
  const Similarity noisy = similarity_of(truth, load_array(folder.path("noisy.npy")));
  EXPECT_EQ(cell(1, 1) + " " + cell(1, 2) + " " + cell(1, 3), format_number(noisy.nrmse, 4) + " " +
                                                                  format_number(noisy.ssim, 4) + " " +
                                                                  format_number(noisy.psnr, 4));
  EXPECT_GT(std::stod(cell(3, 1)), 0.3);
  expectPanelsAreDrawn("measures");
  click("fitScale");
  click("fitShift");
  EXPECT_EQ(cell(3, 4), "scale 1.3, shift [0, 0.5]");
  EXPECT_LT(std::stod(cell(3, 1)), 1e-4);
  const QCPGraph& blurred = *find<QCustomPlot>("rings").graph(0);
  EXPECT_GT(blurred.dataMainValue(15), 0.999);
  EXPECT_LT(blurred.dataMainValue(30), 0.9);
  choose("errorPicture", "Error spectrum");
  EXPECT_LT(std::abs(shown(2)[64 * 128 + 70]), 1e-2 * std::abs(shown(2)[64 * 128 + 90]));
  const std::string whole = cell(1, 1);
  drag(figure(), panel(0).center(), panel(0).center() + QPoint(40, 40), Qt::LeftButton, Qt::ShiftModifier);
  EXPECT_NE(cell(1, 1), whole);
  press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
              testing::EndsWith("vendor.npy' --metrics --fit scale,shift"));
  choose("reference", "noisy");
  EXPECT_EQ(cell(0, 0), "truth.npy");
  click("showVerdict");
  EXPECT_THAT(verdict(), testing::StartsWith("Mismatch"));
}

TEST_F(Viewer, ExportsAColumnWideFigureWithRealTextAndExactPixels) {
  dropReconstructions();
  for (const std::string name : {"figure.pdf", "figure.svg"}) saveFigure(name);
  const QString pdf = QString::fromLatin1(QByteArray::fromStdString(folder.read("figure.pdf")));
  EXPECT_TRUE(pdf.contains("/MediaBox [0 0 241"));
  EXPECT_TRUE(pdf.contains("/ToUnicode"));
  EXPECT_EQ(pdf.count("/Width 128\n/Height 128"), 9);
  EXPECT_FALSE(pdf.contains("/DCTDecode") || pdf.contains("/Interpolate true"));

  const QString svg = qs(folder.read("figure.svg"));
  EXPECT_TRUE(svg.contains("<svg width=\"85mm\"") && svg.contains(">vendor.npy</text>"));
  const QImage image =
      QImage::fromData(QByteArray::fromBase64(svg.section("base64,", 1, 1).section('"', 0, 0).toLatin1()));
  ASSERT_EQ(image.size(), QSize(128, 128));
  const Ramp ramp = window.workspace().viewSettings().rampOf(scene(), scene().tiles[0]);
  const Array greys = greysOf(image);
  for (Index i = 0; i < truth.size(); ++i)
    ASSERT_NEAR(greys[i].real(), std::clamp(256 * ramp.position(truth[i].real()) - 0.5, 0.0, 255.0), 0.501)
        << i;
}

TEST_F(Viewer, SavesTheFramesOfASliderOnOneScale) {
  drop({saved("fading.npy",
              Array::generate({3, 40, 40}, float32, [](Index i) { return (i / 1600 + 1) * (i % 40); }))});
  press(Qt::Key_E, Qt::ControlModifier);
  choose("frames", "3 frames of axis 0");
  click("saveFigure");
  answerFileDialog(folder.path("frame.png"));
  const auto grey = [this](const char* name) {
    const QImage frame(qs(folder.path(name)));
    return qGray(frame.pixel(frame.rect().center()));
  };
  EXPECT_NEAR(grey("frame-002.png"), 3 * grey("frame-000.png"), 3);
}

TEST_F(Viewer, BuildsATalkAndGivesItAgainFromItsFile) {
  std::filesystem::create_directory(folder.path("first"));
  drop({saved("first/head.npy", head())});

  std::vector<Array> images;
  const auto addToTalk = [&](const QString& caption) {
    images.push_back(shown(1));
    chooseFromMenu("Present", "Add this view");
    type(caption);
  };
  for (const char* order : {"EPI", "Radial"}) {
    choose("fillOrder", order);
    click("playScan");
    ASSERT_TRUE(QTest::qWaitFor([this] { return state().viewing.spec.acquisition.progress > 0.03; }, 60'000));
    click("playScan");
    EXPECT_FALSE(scene().tiles[0].path.empty());
    EXPECT_EQ(shown(0)[Index{127} * 128], 0.0);
    expectPanelsAreDrawn(QString("view-") + order);
    addToTalk(order);
    slide("progress", 1);
  }
  choose("fillOrder", "Linear");
  slide("motion", 0.6);
  EXPECT_GT(magnitude_of(cropped(shown(1), {0, 0}, {3, 128})).peak, 0.02);  // A ghost lies above the head.
  addToTalk("Motion <b>");
  click("wave");
  hover(panel(0).center() + QPoint(panel(0).width() / 16 + 2, 2));
  settle();
  EXPECT_EQ(scene().tiles.back().title, "The wave of kx = 8, ky = 0");
  chooseFromMenu("Present", "Save the talk…");
  answerFileDialog(folder.path("first/mri"));
  ASSERT_TRUE(window.close());

  MainWindow next;
  const auto wait = [&next] { ASSERT_TRUE(QTest::qWaitFor([&] { return !next.busy(); }, 60'000)); };
  const auto key = [&](const QKeySequence& keys) {
    for (QAction* action : next.actions()) {
      if (action->shortcut() == keys) action->trigger();
    }
    wait();
  };
  key(Qt::CTRL | Qt::SHIFT | Qt::Key_O);
  EXPECT_EQ(next.workspace().view(), state().viewing.spec);
  std::filesystem::rename(folder.path("first"), folder.path("moved"));
  next.opener().openFiles({qs(folder.path("moved/mri.talk"))});
  key(Qt::Key_F11);
  for (std::size_t i = 0; i < images.size(); ++i) {
    const Scene& given = *next.workspace().scene();
    EXPECT_TRUE(same_bits(given.values(given.tiles.at(1)), images[i])) << i;
    key(Qt::Key_Right);
  }
  EXPECT_EQ(next.findChild<QLabel*>("notice")->text(), "Motion <b>");
}

TEST_F(Viewer, ATalkHoldsEveryModeAndLoadsNoLibrary) {
  const auto addToTalk = [this] {
    press(Qt::Key_T, Qt::ControlModifier);
    type("");
  };
  dropReconstructions();
  click("fitScale");
  addToTalk();
  openExample("gpu");
  addToTalk();
  runOn(folder.path("truth.npy"));
  choose("kernel", "disk");
  window.workspace().document().change(
      [](ArrayRequest& request) { request.sides.back() = "cuda:99@/tmp/library.so"; });
  addToTalk();
  chooseFromMenu("Present", "Save the talk…");
  answerFileDialog(folder.path("all.talk"));
  drop({folder.path("all.talk")});
  EXPECT_EQ(cell(1, 4).substr(0, 5), "scale");
  press(Qt::Key_Right);
  EXPECT_TRUE(find<QComboBox>("sideB").currentText().contains("recorded"));
  press(Qt::Key_Right);
  EXPECT_THAT(state().request.experiment.kernel, testing::StartsWith("disk"));
  EXPECT_EQ(std::get<std::string>(state().request.sides.back()), "cuda:99");
  drop({folder.write("bad.talk", "{")});
  EXPECT_THAT(text("notice"), HasSubstr("bad.talk is not a talk"));
}

TEST_F(Viewer, ATalksExperimentKeepsTheRolesOfItsAxes) {
  drop({saved("coils.npy", noise({4, 16, 16}))});
  DocumentState experiment = state();
  experiment.viewing.spec.axes.front().role = AxisRole::coil;
  switchMode(experiment, WindowMode::experiment);
  EXPECT_THAT(Bookmark::of(experiment).restore().request.operands.input.metadata().roles,
              ElementsAre(AxisRole::coil, testing::_, testing::_));
}

TEST_F(Viewer, NoKeyLosesTheUsersData) {
  drop({saved("mine.npy", coilKspace(3))});
  const ViewSpec first = state().viewing.spec;
  const Storage values = state().viewing.data.storage();
  std::vector<QKeyCombination> keys{Qt::Key_Space, Qt::Key_Return, Qt::Key_Delete, Qt::Key_Backspace};
  for (const QAction* action : window.actions()) {
    if (!action->shortcut().isEmpty() && action->shortcut() != (Qt::CTRL | Qt::Key_Q))
      keys.push_back(action->shortcut()[0]);
  }
  Dice dice(3);
  int examples = 0;
  for (int round = 0; round < 6; ++round) {
    for (std::size_t left = keys.size(); left > 0; --left) {
      std::swap(keys[dice.between(0, static_cast<Index>(left) - 1)], keys[left - 1]);
      press(keys[left - 1].key(), keys[left - 1].keyboardModifiers());
      for (QDialog* dialog : window.findChildren<QDialog*>()) dialog->reject();
      if (QApplication::activePopupWidget() == nullptr) continue;
      for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_Return}) press(key);
      examples += state().example.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(examples, 0);
  while (window.workspace().document().canUndo()) window.workspace().document().undo();
  settle();
  EXPECT_EQ(state().viewing.data.storage(), values);
  EXPECT_EQ(state().mode, WindowMode::view);
  EXPECT_EQ(state().viewing.spec.fourier_axes(), first.fourier_axes());
}

TEST_F(Viewer, RunsTheConvolutionInOneClickAndKeepsTheDataAndTheZoom) {
  drop({saved("head.npy", head())});
  EXPECT_TRUE(same_bits(shown(0), head()));
  press(Qt::Key_Plus);
  click("experimentMode");
  EXPECT_THAT(verdict(), testing::StartsWith("Rounding only"));
  EXPECT_EQ(find<QComboBox>("sideB").currentText().contains("cuFFT"), unavailable("cuda:0").empty());
  EXPECT_LT(relative_error(computed({}, {head()}), shown(1)), 1e-5);
  EXPECT_EQ(window.workspace().viewSettings().viewport.zoom, 1.5);
  expectPanelsAreDrawn("view-experiment");
  press(Qt::Key_2, Qt::ControlModifier);
  answerFileDialog(saved("other.npy", jittered(head())));
  EXPECT_EQ(find<QComboBox>("sideB").currentText(), "other.npy");
  press(Qt::Key_3, Qt::ControlModifier);
  EXPECT_TRUE(find<QComboBox>("sideA").currentText().startsWith("FFTW"));
  click("dataRow");
  EXPECT_TRUE(same_bits(shown(0), head()));
}

TEST_F(Viewer, ReadsAViewedFileAgainAndKeepsItsPictureOverABadOne) {
  drop({saved("a.npy", noise({4, 20, 30}, float32))});
  choose("use0", "Mean");
  saved("a.npy", make_pattern(Pattern::ones, {4, 20, 30}));
  ASSERT_TRUE(QTest::qWaitFor([this] { return shown(0)[0] == 1.0; }, 20'000));
  EXPECT_EQ(scene().tiles[0].title, "a.npy: mean over axis 0");
  drop({folder.write("b.npy", "\x93NUMPY")});
  EXPECT_THAT(text("notice"), HasSubstr("b.npy is damaged"));
  EXPECT_EQ(shown(0)[0], 1.0);
}

}  // namespace
}  // namespace fftscope::ui
