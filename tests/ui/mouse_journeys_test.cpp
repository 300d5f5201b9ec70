// What a newcomer must be able to do with the mouse alone.

#include "tests/support/steps.hpp"
#include "tests/ui/driver.hpp"
#include "ui/model/examples.hpp"
#include "ui/widgets/step_card.hpp"

namespace fftscope::ui {
namespace {

class WithTheMouse : public Driver {
 protected:
  void SetUp() override {
    Driver::SetUp();
    openExample(examples().front().name);
  }

  std::string savedPhotograph() {
    const Array scene = make_pattern(Pattern::scene, {300, 400});
    QImage image(400, 300, QImage::Format_RGB32);
    for (int i = 0; i < scene.size(); ++i)
      image.setPixelColor(i % 400, i / 400,
                          QColor::fromHsvF(static_cast<float>(i) / (400 * 400), 0.7F,
                                           std::clamp<float>(std::abs(scene[i]), 0, 1)));
    image.save(qs(folder.path("photo.png")));
    return folder.path("photo.png");
  }
};

TEST_F(WithTheMouse, TheFirstScreenShowsThreeComponentsOfBothSides) {
  EXPECT_EQ(figure().cells().size(), 9);
  EXPECT_EQ(scene().tiles[0].brief, "CPU · FFTW");
  const bool hasGpu = unavailable("cuda:0").empty();
  EXPECT_EQ(scene().tiles[1].brief, hasGpu ? "GPU · cuFFT" : "CPU · Reference");
  EXPECT_EQ(text("notice").starts_with("No GPU"), !hasGpu);
  expectPanelsAreDrawn("first-screen");
}

TEST_F(WithTheMouse, BlursAPhotographAndSeesItsKspaceInFourClicks) {
  click("openImage");
  answerFileDialog(savedPhotograph());
  const Array before = shown(1);
  slide("kernelSize", 0.6);
  EXPECT_GT(relative_error(before, shown(1)), 0.01);
  EXPECT_EQ(scene().columns.front().component, Component::colour);
  expectPanelsAreDrawn("journey-1-blur");

  click("stage:spectrum");
  EXPECT_TRUE(scene().columns.front().frame.is_spectrum());
  EXPECT_EQ(scene().tiles.back().row, Row::difference);
  EXPECT_EQ(text("inspected"), "Difference at the spectrum");
  EXPECT_FALSE(scene().limit.value().histogram.counts().empty());
  expectPanelsAreDrawn("journey-1-kspace");
}

TEST_F(WithTheMouse, FollowsTheVerdictToTheCauseAndExportsAFigure) {
  const Array spectrum =
      computed({.operation = Operation::fft}, {make_pattern(Pattern::scene, {128, 256}, complex64)});
  click("compareResults");
  answerFileDialog(saved("one-gpu.npy", spectrum));
  answerFileDialog(saved("two-gpus.npy", GpuOrder::slabs({128, 256}, 2).shuffled(jittered(spectrum))));
  EXPECT_THAT(text("headline"), testing::StartsWith("Mismatch"));
  EXPECT_EQ(text("prose"), "");
  expectPanelsAreDrawn("journey-2-verdict");

  EXPECT_EQ(text("nextStepButton"), "Show the cause");
  click("nextStepButton");
  EXPECT_THAT(text("prose"), testing::ContainsRegex("multi-gpu-order.*2 GPUs"));
  expectPanelsAreDrawn("journey-2-cause");

  const QString title =
      "Two GPUs keep a spectrum in slabs, so it comes out in another order than on one, which this long "
      "title says in full";
  click("exportFigure");
  QTest::keyClicks(&find<QLineEdit>("figureTitle"), title);
  click("figureHistogram");
  click("saveFigure");
  answerFileDialog(folder.path("figure.svg"));
  const QString words = qs(folder.read("figure.svg"))
                            .section("</title>", 1)
                            .replace(QRegularExpression("<[^>]*>"), " ")
                            .simplified();
  EXPECT_THAT(words.toStdString(),
              testing::AllOf(HasSubstr(title.toStdString()), HasSubstr("Elements by the size")));
}

TEST_F(WithTheMouse, BlursAddsNoiseDeconvolvesReordersAndUndoes) {
  slide("kernelSize", 0.5);
  const std::string blur = steps().front();
  addStep("Add noise");
  addStep("Deconvolve (Wiener)");
  const std::vector<std::string> inOrder{blur, "noise 0.02", "wiener " + split(blur, ' ').back() + " 0.01"};
  EXPECT_EQ(steps(), inOrder);
  EXPECT_THAT(verdict(), testing::StartsWith("Rounding only"));
  expectPanelsAreDrawn("journey-3-steps");

  StepCard& noisy = *window.findChildren<StepCard*>().at(1);
  const QPoint grip(70, 12);
  QTest::mousePress(&noisy, Qt::LeftButton, {}, grip);
  QMouseEvent pull(QEvent::MouseMove, grip - QPoint(0, 110), noisy.mapToGlobal(grip), Qt::NoButton,
                   Qt::LeftButton, {});
  QCoreApplication::sendEvent(&noisy, &pull);
  QTest::mouseRelease(&noisy, Qt::LeftButton, {}, grip);
  settle();
  EXPECT_THAT(steps(), ElementsAre(inOrder[1], inOrder[0], inOrder[2]));
  EXPECT_LT(window.findChildren<StepCard*>().at(0)->geometry().bottom(), noisy.y());
  click("undo");
  EXPECT_EQ(steps(), inOrder);
}

TEST_F(WithTheMouse, SeesThePictureOfRadialKspaceFromSeveralCoils) {
  const Array head = make_pattern(Pattern::phantom, {96, 96});
  const Array coils = Array::generate({2, 96, 96}, complex64, [&](Index i) {
    return head[i % head.size()] * std::sin((i % 96 / 96.0 + (i < head.size() ? 0 : 1)) * std::acos(0.0));
  });
  constexpr Index spokes = 151;
  const Array trajectory = Array::generate({spokes, 192, 2}, float32, [](Index i) {
    const double angle = std::acos(-1.0) * static_cast<int>(i / 384) / spokes;
    return (static_cast<int>(i / 2 % 192) - 96) / 2.0 * (i % 2 == 0 ? std::cos(angle) : std::sin(angle));
  });
  const std::string spokesFile = saved("spokes.npy", trajectory);
  const Comparison sampling =
      comparison_of({with_steps({"nufft " + spokesFile}), {coils, {}, {{spokesFile, trajectory}}}, {"fftw"}});
  const std::string scan =
      saved("scan.npy", sampling.runs.front().stages.at(Stage::output).values.with_metadata({}));
  const auto expectHead = [&] {
    const Plane& picture = scene().panel(scene().tiles.back()).front();
    const double skull = picture.at(48, 16);
    EXPECT_GT(skull, 3 * picture.at(48, 4));
    EXPECT_NEAR(picture.at(48, 79) / skull, 1, 0.3);  // Both coils are in it.
  };

  click("openImage");
  answerFileDialog(scan);
  EXPECT_THAT(text("notice"), HasSubstr("radial spokes"));
  click("offer");
  answerFileDialog(spokesFile);
  expectHead();
  expectPanelsAreDrawn("journey-4-radial");

  // Named as a trajectory, it is found without being asked for.
  saved("traj.npy", trajectory);
  drop({scan});
  EXPECT_THAT(text("notice"), HasSubstr("traj.npy"));
  expectHead();
}

TEST_F(WithTheMouse, RunsAPortInLockstepAndArrivesAtTheLineAndTheMultipliers) {
  const QString client = "'" + QCoreApplication::applicationDirPath() + "/fftw-client' solve";
  click("checkProgram");
  find<QLineEdit>("programFolder").setText(qs(folder.path()));
  QTest::keyClicks(&find<QLineEdit>("programCommand"), client);
  QTest::keyClicks(&find<QLineEdit>("portCommand"), client + " bug");
  click("runProgram");
  EXPECT_THAT(text("headline"), testing::StartsWith("Mismatch in your own code")) << text("programStatus");
  EXPECT_EQ(scene().tiles[0].title, "A's multiplier");
  EXPECT_EQ(scene().tiles[1].title, "B's multiplier");
  EXPECT_THAT(text("sourcePlaceB"), testing::StartsWith("B: fftw"));
  EXPECT_EQ(find<QTableView>("calls").currentIndex().siblingAtColumn(0).data().toInt(), 80);
  // Away from its build tree, a test program is stripped and has no sources.
  if (QFile::exists(QCoreApplication::applicationDirPath() + "/../CMakeCache.txt")) {
    EXPECT_THAT(find<QPlainTextEdit>("sourceB").toPlainText().toStdString(),
                testing::ContainsRegex("▸[^\n]*execute"));
  }
  // The port forgets its damping, so its multiplier is flat.
  const auto spreadOf = [this](std::size_t tile) {
    const Array greys = greysOf(picture(tile));
    const auto [darkest, brightest] = std::ranges::minmax(greys.values<float>());
    return brightest - darkest;
  };
  EXPECT_GT(spreadOf(0), 100);
  EXPECT_LT(spreadOf(1), 10);
  EXPECT_TRUE(find<QTabBar>("drawerTabs").rect().contains(find<QTabBar>("drawerTabs").tabRect(2).center()));
  expectRoomForPictures("journey-5-lockstep");
}

TEST_F(WithTheMouse, MakesATalkOfThreeSlidesGivesItAndSavesItsPdf) {
  const auto addSlide = [this](const QString& title) {
    click("addSlide");
    type(title);
  };
  addSlide("The CPU beside the GPU");
  click("stage:spectrum");
  addSlide("Its k-space");
  chooseFromMenu("File", "Open an image");
  answerFileDialog(savedPhotograph());
  addSlide("A photograph");
  click("slideEarlier");
  expectPanelsAreDrawn("journey-6-slides");

  click("giveTalk");
  EXPECT_EQ(text("notice") + ", " + text("slideNumber"), "The CPU beside the GPU, 1 / 3");
  press(Qt::Key_PageDown);
  EXPECT_EQ(text("notice") + ", " + text("slideNumber"), "A photograph, 2 / 3");
  EXPECT_EQ(scene().columns.front().component, Component::colour);
  const Array before = shown(1);
  slide("pinnedSlider", 0.7);
  EXPECT_GT(relative_error(before, shown(1)), 0.01);
  expectPanelsAreDrawn("journey-6-talk");
  press(Qt::Key_PageDown);
  EXPECT_EQ(scene().stage, Stage::spectrum);
  click("escape");

  click("exportTalk");
  answerFileDialog(folder.path("talk.pdf"));
  EXPECT_EQ(QByteArray::fromStdString(folder.read("talk.pdf")).count("/Type /Page\n"), 3);
}

}  // namespace
}  // namespace fftscope::ui
