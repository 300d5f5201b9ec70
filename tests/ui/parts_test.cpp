// The parts of the window that no journey needs, and its promises to every user.

#include <QAccessible>

#include "tests/support/dumps.hpp"
#include "tests/ui/driver.hpp"
#include "ui/model/examples.hpp"
#include "ui/model/verdict_words.hpp"

namespace fftscope::ui {
namespace {

class Parts : public Driver {
 protected:
  int colouredPixels(std::size_t tile) {
    const QImage image = picture(tile);
    int coloured = 0;
    for (int i = 0; i < image.width() * image.height(); ++i) {
      const QColor colour = image.pixelColor(i % image.width(), i / image.width());
      coloured += colour.red() > colour.blue() + 50 ? 1 : 0;
    }
    return coloured;
  }

  void clickBadge(const QString& file, const QString& badge) {
    for (const auto* row : window.findChildren<QAbstractButton*>("dataRow")) {
      if (row->isVisible() && row->accessibleName() == file)
        QTest::mouseClick(row->findChild<QAbstractButton*>(badge), Qt::LeftButton);
    }
    settle();
  }

  void run(const QString& command) {
    find<QAction>("checkProgram").trigger();
    find<QLineEdit>("programFolder").setText(qs(folder.path()));
    find<QLineEdit>("programCommand").setText(command);
    find<QPushButton>("runProgram").click();
  }

  static QString client() { return "'" + QCoreApplication::applicationDirPath() + "/fftw-client'"; }
};

TEST_F(Parts, RoundingHasNoColourAndWhatExceedsTheLimitHas) {
  const Array values = photograph({64, 64});
  drop({saved("a.npy", values), saved("b.npy", jittered(values))});
  EXPECT_EQ(colouredPixels(2), 0);
  EXPECT_THAT(find<QWidget>("gauge").accessibleName().toStdString(), HasSubstr("% of the limit"));

  drop({folder.path("a.npy"), saved("c.npy", with_element(values, 2080, values[2080] + 0.5))});
  EXPECT_GT(colouredPixels(2), 0);
  EXPECT_THAT(find<QWidget>("gauge").accessibleName().toStdString(), HasSubstr("× the limit"));
}

TEST_F(Parts, ADifferenceThatOnlyItsNormFailsIsDrawnAgainstThatLimit) {
  const Array spectrum = computed({.operation = Operation::fft}, {photograph({64, 64}, complex64)});
  drop({saved("a.npy", spectrum), saved("b.npy", jittered(spectrum))});
  const double step = 0.6 * scene().limit.value().value;
  const Array grain = noise({64, 64}, float32);
  drop({folder.path("a.npy"), saved("c.npy", mapped(spectrum, [&](Complex value, Index i) {
                                      return value + std::copysign(step, grain[i].real());
                                    }))});
  ASSERT_THAT(verdict(), Not(HasSubstr("Rounding only")));
  EXPECT_TRUE(scene().limit.value().isOfRms);
  EXPECT_LT(scene().limit.value().value, step);
  EXPECT_GT(colouredPixels(2), 100);
  EXPECT_THAT(text("metrics"), HasSubstr("Limit of the rms"));
}

TEST_F(Parts, AComponentThatHoldsOnlyRoundingFoldsAway) {
  window.opener().open({{saved("real.npy", photograph({40, 60}))},
                        {.transform = Transform::c2c},
                        true,
                        {"fftw", "reference"}});
  settle();
  EXPECT_EQ(std::ranges::count(scene().columns, Component::imaginary, &Column::component), 0);
}

TEST_F(Parts, BadgesGiveFilesTheirRoles) {
  const Array input = noise({24, 32});
  const Array right = computed(plain_fft, {input});
  for (const std::string& path :
       {saved("input.npy", input), saved("wrong.npy", rolled(right, {0, 5})), saved("right.npy", right)})
    drop({path});
  clickBadge("wrong.npy", "useB");
  EXPECT_EQ(find<QComboBox>("sideA").currentText() + " " + find<QComboBox>("sideB").currentText(),
            "right.npy wrong.npy");
  clickBadge("input.npy", "useInput");
  EXPECT_THAT(verdict(), testing::ContainsRegex("(B|wrong.npy) is wrong"));
  clickBadge("wrong.npy", "useA");
  EXPECT_THAT(verdict(), testing::ContainsRegex("(A|wrong.npy) is wrong"));
}

TEST_F(Parts, WhatWasAcceptedOfOnePairDoesNotHoldForAnother) {
  const Array values = noise({24, 32});
  const Array scaled = mapped(values, [](Complex value, Index /*i*/) { return value * 768.0; });
  drop({saved("other.npy", scaled)});
  drop({saved("a.npy", values), saved("b.npy", scaled)});
  click("acceptIt");
  EXPECT_THAT(text("headline"), Not(HasSubstr("Mismatch")));
  clickBadge("other.npy", "useB");
  EXPECT_THAT(text("headline"), HasSubstr("Mismatch"));
}

TEST_F(Parts, ASlideIsLostNeitherToTheBinNorToALaterStart) {
  openExample("blur");
  click("addSlide");
  type("Kept");
  click("removeSlide");
  click("undo");
  EXPECT_EQ(find<QListWidget>("slides").count(), 1);
  EXPECT_FALSE(window.close());
  click("quitAnyway");
  EXPECT_FALSE(window.isVisible());

  MainWindow next;
  next.opener().open({{saved("a.npy", noise({8, 8}))}});
  ASSERT_TRUE(QTest::qWaitFor([&] { return !next.busy(); }, 60'000));
  next.close();
  EXPECT_EQ(Talk::slidesOfLastTime().at(0).caption, "Kept");
}

TEST_F(Parts, ATalkGoesOnPastASlideWhoseFileIsGone) {
  for (const char* name : {"first.npy", "gone.npy", "last.npy"}) {
    drop({saved(name, noise({8, 8}))});
    click("addSlide");
    type(name);
  }
  std::filesystem::remove(folder.path("gone.npy"));
  click("giveTalk");
  press(Qt::Key_PageDown);
  EXPECT_THAT(text("notice"), testing::ContainsRegex("⚠.*gone.npy"));
  press(Qt::Key_PageDown);
  EXPECT_EQ(text("notice") + " " + text("slideNumber"), "last.npy 3 / 3");
}

TEST_F(Parts, AProgramsVerdictTurnsStaleWithItsCommand) {
  run(client() + " solve");
  settle();
  openExample("blur");
  find<QAction>("checkProgram").trigger();
  settle();
  EXPECT_THAT(verdict(), HasSubstr("All 120 judged calls are right"));
  QTest::keyClicks(&find<QLineEdit>("programCommand"), " bug");
  EXPECT_EQ(text("headline"), "Stale.");
}

TEST_F(Parts, CopiesAnArrayAndPastesItWithEveryBit) {
  const Array values = noise({12, 9});
  drop({saved("a.npy", values)});
  press(Qt::Key_C, Qt::ControlModifier);
  press(Qt::Key_V, Qt::ControlModifier);
  EXPECT_EQ(window.workspace().state().title, "pasted-1.txt");
  EXPECT_EQ(values_of(window.workspace().state().viewing.data), values_of(values));

  QImage red(30, 20, QImage::Format_RGB32);
  red.fill(Qt::red);
  QApplication::clipboard()->setImage(red);
  press(Qt::Key_V, Qt::ControlModifier);
  EXPECT_EQ(window.workspace().state().viewing.data.size(), 3 * 30 * 20);
  EXPECT_THROW(Bookmark::of(window.workspace().state()), InputError);
}

TEST_F(Parts, ThePaletteRunsWhatIsTyped) {
  openExample("gpu");
  press(Qt::Key_K, Qt::ControlModifier);
  QTest::keyClicks(&find<QLineEdit>("typedCommand"), "bin bad");
  QTest::keyClick(&find<QLineEdit>("typedCommand"), Qt::Key_Return);
  settle();
  EXPECT_EQ(window.workspace().state().example, "bad-bin");
}

TEST_F(Parts, NoKeyHasTwoCommandsAndEveryControlHasAName) {
  std::set<QKeySequence> keys;
  for (const QAction* action : window.actions()) {
    for (const QKeySequence& key : action->shortcuts())
      EXPECT_TRUE(keys.insert(key).second) << key.toString().toStdString();
  }
  openExample("wiener");
  drop({saved("volume.npy", noise({4, 8, 8}))});
  for (QWidget* widget : window.findChildren<QWidget*>()) {
    const bool isControl = widget->inherits("QAbstractButton") || widget->inherits("QSlider") ||
                           widget->inherits("QComboBox") || widget->inherits("QAbstractSpinBox");
    if (!isControl || widget->objectName().isEmpty() || widget->objectName().startsWith("qt_") ||
        widget->objectName().startsWith("Scroll"))
      continue;
    const QAccessibleInterface& spoken = *QAccessible::queryAccessibleInterface(widget);
    const bool hasName = !widget->accessibleName().isEmpty() ||
                         !spoken.relations(QAccessible::Label).empty() ||
                         !widget->property("text").toString().isEmpty();
    EXPECT_TRUE(hasName || widget->isHidden()) << widget->objectName().toStdString();
  }
}

TEST_F(Parts, FitsHalfOfA1080pScreenInEveryUse) {
  for (const char* example : {"start", "scrambled", "drift", "filling"}) {
    openExample(example);
    for (const int width : {1100, 960}) {
      window.resize(width, 500);
      settle();
    }
    EXPECT_EQ(window.size(), QSize(960, 500)) << example;
  }
}

TEST_F(Parts, PanelsFoldAwayAndTheLayoutIsReset) {
  openExample("gpu");
  const int usual = figure().width();
  click("fold-controls");
  click("fold-inspector");
  EXPECT_GT(figure().width(), 1300);
  chooseFromMenu("View", "Reset the layout");
  EXPECT_EQ(figure().width(), usual);
}

TEST(WindowWords, NameControlsAndNoFlags) {
  EXPECT_EQ(inWindowWords("Give the input with --input, or use --spread."),
            "Give the input with “Input”, or use the command line's spread option.");
  EXPECT_EQ(inWindowWords("a--b.npy and --input.npy are names"), "a--b.npy and --input.npy are names");
}

TEST_F(Parts, AColourBarIsDraggedAndKeysPanProbeAndEnlarge) {
  drop({saved("a.npy", photograph({64, 64})), saved("b.npy", jittered(photograph({64, 64})))});
  const QRect bar = figure().cells().at(0).bar;
  const bool isUpright = bar.height() > bar.width();
  const double before = sum_of(greysOf(picture(0))).real();
  drag(figure(), bar.center() + (isUpright ? QPoint(0, -5) : QPoint(5, 0)),
       isUpright ? QPoint(bar.center().x(), bar.top()) : QPoint(bar.right(), bar.center().y()));
  EXPECT_GT(sum_of(greysOf(picture(0))).real(), 1.2 * before);

  const ViewSettings& settings = window.workspace().viewSettings();
  press(Qt::Key_Plus);
  press(Qt::Key_Right, Qt::ShiftModifier);
  EXPECT_GT(settings.viewport.x, 0.55);
  press(Qt::Key_Down, Qt::ControlModifier);
  const Index row = settings.cursor.value().row;
  press(Qt::Key_Down, Qt::ControlModifier);
  EXPECT_EQ(settings.cursor.value().row, row + 1);
  press(Qt::Key_X);
  press(Qt::Key_Z);
  EXPECT_EQ(figure().cells().front().tile, 1);
}

TEST_F(Parts, ShowsPhaseAsHue) {
  drop({saved("turning.npy", Array::generate({32, 32}, complex64, [](Index i) {
                return i % 32 < 16 ? Complex(1) : Complex(0, 1);
              }))});
  click("showComplex");
  const QImage image = picture(0);
  const auto hueAt = [&](int quarter) {
    return image.pixelColor(quarter * image.width() / 4, image.height() / 4).hue();
  };
  EXPECT_LT(std::min(hueAt(1), 360 - hueAt(1)), 10);
  EXPECT_NEAR(hueAt(3), 90, 20);
}

TEST_F(Parts, AVolumeHasOrientationLettersAndKeepsItsPlanesInKspace) {
  ArrayMetadata placed{.affine = Affine{{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 2, 0}}}};
  drop({saved("head.nii", make_pattern(Pattern::phantom, {20, 40, 48}).with_metadata(placed))});
  press(Qt::Key_V);
  EXPECT_EQ(scene().tiles[0].orientation, "RLAP");
  EXPECT_EQ(scene().tiles[1].orientation, "RLSI");
  press(Qt::Key_K);
  for (const Cell& cell : figure().cells())
    EXPECT_GT(std::min(cell.picture.width(), cell.picture.height()), 60);
}

TEST_F(Parts, AGuessOfKspaceHoldsForASeries) {
  const Array spectrum = computed({.operation = Operation::fft}, {photograph({32, 32}, complex64)});
  for (const char* side : {"a", "b"})
    write_dumps(folder.path(side), 2, [&](int step) { return step == 2 ? spectrum : noise({32, 32}); });
  drop({folder.path("a"), folder.path("b")});
  ASSERT_TRUE(scene().columns.front().frame.is_spectrum());
  press(Qt::Key_Left);
  EXPECT_EQ(window.workspace().state().step, 0);
  EXPECT_TRUE(scene().columns.front().frame.is_spectrum());
}

TEST_F(Parts, OffersToUseANewInputAsCentredKspace) {
  openExample("blur");
  const Array head = make_pattern(Pattern::phantom, {64, 64});
  window.opener().chooseInput();
  answerFileDialog(saved("kspace.npy", centredKspace(head)));
  click("offer");
  EXPECT_LT(relative_error(head, shown(0)), 1e-5);
}

TEST_F(Parts, ADroppedProgramIsProposedAndNotRun) {
  const std::string script = folder.write("it's.sh", "#!/bin/sh\ntouch ran\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  drop({script});
  EXPECT_TRUE(find<QLineEdit>("programCommand").isVisible());
  EXPECT_FALSE(std::filesystem::exists(folder.path("ran")));
  click("runProgram");
  EXPECT_TRUE(std::filesystem::exists(folder.path("ran")));
  EXPECT_THAT(text("programStatus"), HasSubstr("the output says why"));
}

TEST_F(Parts, ARecordingListsItsCallsAndShowsAnyOfThem) {
  run(client() + " inverse-twice");
  settle();
  auto& table = find<QTableView>("calls");
  EXPECT_THAT(verdict(), HasSubstr("Mismatch at call 3 of 3"));
  EXPECT_EQ(table.currentIndex().row(), 2);
  QTest::mouseClick(table.viewport(), Qt::LeftButton, {},
                    table.visualRect(table.model()->index(0, 0)).center());
  settle();
  EXPECT_EQ(window.workspace().state().step, 0);
  expectPanelsAreDrawn("recorded-program");
  click("saveCalls");
  answerFileDialog(folder.path("calls.h5"));
  EXPECT_THAT(verdict(), HasSubstr("Mismatch at call 3 of 3"));
  EXPECT_THAT(Bookmark::of(window.workspace().state()).sources, ElementsAre(folder.path("calls.h5")));
}

TEST_F(Parts, TheTableAndTheOutputFillWhileAProgramRunsAndItCanBeStopped) {
  run(client() + " solve; echo waiting; sleep 600");
  ASSERT_TRUE(QTest::qWaitFor(
      [this] {
        return find<QTableView>("calls").model()->rowCount() == 120 &&
               find<QPlainTextEdit>("programOutput").toPlainText().contains("waiting");
      },
      60'000));
  EXPECT_EQ(text("runProgram"), "Stop");
  click("runProgram");
  EXPECT_EQ(text("programStatus"), "Stopped after 120 calls.");
  EXPECT_THAT(text("notice"), HasSubstr("was stopped or failed"));
}

}  // namespace
}  // namespace fftscope::ui
