#include <matio.h>

#include "core/array/gpu_order.hpp"
#include "core/formats/samples.hpp"
#include "tests/ui/driver.hpp"
#include "ui/model/examples.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

using Journey = Driver;

double correlation(const Array& a, const Array& b) {
  const auto centred = [](const Array& values) {
    return mapped(values, [mean = sum_of(values) / (1.0 * values.size())](Complex value, Index /*i*/) {
      return value - mean;
    });
  };
  const Array x = centred(a);
  const Array y = centred(b);
  return sum_of(mapped(x, [&](Complex value, Index i) { return value * y[i]; })).real() / magnitude_of(x).l2 /
         magnitude_of(y).l2;
}

void saveMat(const std::string& path, const Array& kspace) {
  std::array<std::vector<double>, 2> parts;
  for (const Complex value : values_of(from_column_major(kspace))) {
    parts[0].push_back(value.real());
    parts[1].push_back(value.imag());
  }
  mat_complex_split_t split{parts[0].data(), parts[1].data()};
  mat_t* file = Mat_CreateVer(path.c_str(), nullptr, MAT_FT_MAT5);
  for (auto [name, lengths] :
       {std::pair("echo_time", std::array<std::size_t, 2>{1, 1}), {"data", {256, 256}}}) {
    matvar_t* variable =
        Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, lengths.data(), &split, MAT_F_COMPLEX);
    Mat_VarWrite(file, variable, MAT_COMPRESSION_ZLIB);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
}

TEST_F(Journey, ShowsARealGpusOutput) {
  openExample("gpu");
  EXPECT_THAT(verdict(), HasSubstr("Rounding only"));
  EXPECT_THAT(find<QComboBox>("sideB").currentText().toStdString(),
              testing::ContainsRegex("cuFFT.*H100.*recorded"));
  expectPanelsAreDrawn("1-start");
  click("stage:spectrum");
  EXPECT_EQ(figure().cells().size(), 12);
  hover(panel(0).center() + QPoint(1, 1));
  EXPECT_THAT(text("readout"), testing::ContainsRegex("kx -?[0-2] ky -?[0-2] .*A .*B .*B − A"));
  expectPanelsAreDrawn("1-spectrum");
}

TEST_F(Journey, ExploresMriKspace) {
  const Array head = make_pattern(Pattern::phantom, {256, 256});
  saveMat(folder.path("head.mat"), centredKspace(head));
  drop({folder.path("head.mat")});
  QTest::mouseClick(
      find<QDialog>("variableDialog").findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Open),
      Qt::LeftButton);
  settle();
  click("experimentMode");
  ASSERT_EQ(figure().cells().size(), 2);
  const Array clean = greysOf(picture(1));
  const auto image = [this] { return scene().columns[1].subject.a; };
  EXPECT_LT(relative_error(head, image()), 1e-5);
  expectPanelsAreDrawn("2-kspace");

  slide("lowpass", 0.5);
  EXPECT_GT(magnitude_of(image()).peak, 1.05);  // Ringing overshoots the skull's 1.
  EXPECT_LT(correlation(clean, greysOf(picture(1))), 0.97);
  expectPanelsAreDrawn("2-ringing");
  slide("lowpass", 0);
  slide("undersample", 1.0 / 7);
  EXPECT_LT(relative_error(image(), rolled(image(), {128, 0})), 1e-5);
  expectPanelsAreDrawn("2-aliasing");
  click("clear");

  click("spike");
  QTest::mouseClick(&figure(), Qt::LeftButton, {}, panel(0).center() + QPoint(20, 0));
  settle();
  EXPECT_GT(std::abs(image()[0]), 0.02);  // The corner was black.
  expectPanelsAreDrawn("2-spike");
  press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_LT(relative_error(head, image()), 1e-5);
  click("erase");
  drag(figure(), panel(0).center() - QPoint(30, 0), panel(0).center() + QPoint(30, 0));
  EXPECT_LT(std::abs(sum_of(image())), 1e-3 * sum_of(head).real());
}

TEST_F(Journey, StepsThroughCoilsAndCombinesThem) {
  const Array head = make_pattern(Pattern::phantom, {2, 1, 96, 96}).reshaped({2, 96, 96});
  const Array coils = mapped(head, [](Complex value, Index i) {
    return value * std::sin((i % 96 / 96.0 + (i < Index{96} * 96 ? 0 : 1)) * std::acos(0.0));
  });
  runOn(saved("coils.cfl", centredKspace(coils).with_metadata(
                               {.roles = {AxisRole::coil, AxisRole::none, AxisRole::none}})));
  EXPECT_EQ(text("sliceLabel0"), "coil: all");
  EXPECT_NEAR(scene().columns[1].a[0].at(48, 19), 0.2, 1e-5);
  expectPanelsAreDrawn("3-combined");
  const auto leftIsBrighter = [this] {
    return scene().columns[1].a[0].at(48, 16) > scene().columns[1].a[0].at(48, 79);
  };
  press(Qt::Key_PageDown);
  EXPECT_EQ(text("sliceLabel0"), "coil = 0");
  EXPECT_FALSE(leftIsBrighter());
  press(Qt::Key_PageDown);
  EXPECT_TRUE(leftIsBrighter());
  expectPanelsAreDrawn("3-coil");
  const Array before = shown(1);
  click("erase");
  drag(figure(), panel(0).center() - QPoint(30, 0), panel(0).center() + QPoint(30, 0));
  for (Index i = 0; i < before.size(); ++i) ASSERT_TRUE(i >= before.size() / 2 || shown(1)[i] == before[i]);
  EXPECT_GT(relative_error(before, shown(1)), 0.1);
  EXPECT_THAT(verdict(), HasSubstr("Rounding only"));
  click("combine");
  EXPECT_EQ(text("sliceLabel0"), "coil: all");
}

TEST_F(Journey, BlursInColourAndExportsASlide) {
  QImage sky(400, 300, QImage::Format_RGB32);
  sky.fill(Qt::black);
  Dice dice(4);
  for (int star = 0; star < 90; ++star)
    QPainter(&sky).fillRect(static_cast<int>(dice.between(0, 390)), static_cast<int>(dice.between(0, 290)), 6,
                            6, QColor::fromHsv(4 * star, 255, 255));
  sky.save(qs(folder.path("sky.png")));
  runOn(folder.path("sky.png"));
  const auto colours = [this] {
    const QImage image = picture(0);
    int vivid = 0;
    for (int i = 0; i < image.width() * image.height(); ++i)
      vivid += image.pixelColor(i % image.width(), i / image.width()).hsvSaturation() > 100 ? 1 : 0;
    return vivid;
  };
  const int before = colours();
  EXPECT_GT(before, 500);
  choose("kernel", "disk");
  slide("kernelSize", 0.3);
  EXPECT_GT(colours(), 2 * before);
  EXPECT_THAT(verdict(), HasSubstr("Rounding only"));
  expectPanelsAreDrawn("4-colour");

  for (const std::string name : {"slide.png", "slide.pdf"}) saveFigure(name, "A 16:9 slide");
  EXPECT_EQ(QImage(qs(folder.path("slide.png"))).size(), QSize(2560, 1440));
  EXPECT_THAT(folder.read("slide.pdf"), testing::StartsWith("%PDF"));
}

TEST_F(Journey, LearnsThatFourTiffsDifferHarmlessly) {
  const Array image =
      mapped(photograph({128, 128}), [](Complex value, Index /*i*/) { return value * 200.0; });
  std::vector<std::string> paths;
  for (const auto& [name, engine] : {std::pair("a", "fftw"), {"b", "reference"}}) {
    const Array spectrum =
        computed({.operation = Operation::fft, .transform = Transform::c2c}, {image}, engine);
    paths.push_back(
        saved(name + std::string("_im.tiff"),
              Array::generate(spectrum.shape(), float32, [&](Index i) { return spectrum[i].imag(); })));
    paths.push_back(saved(name + std::string("_re.tiff"), converted(spectrum, float32)));
  }
  drop(paths);
  EXPECT_THAT(verdict(),
              testing::ContainsRegex("Rounding only.*of the peak; float32 rounding explains up to"));
  EXPECT_EQ(figure().cells().size(), 12);
  expectPanelsAreDrawn("5-tiffs");
}

TEST_F(Journey, ReadsAndUndoesAMultiGpuOrder) {
  const Array spectrum = computed({.operation = Operation::fft}, {photograph({64, 128}, complex64)});
  drop(
      {saved("a.npy", spectrum), saved("b.npy", GpuOrder::slabs({64, 128}, 2).shuffled(jittered(spectrum)))});
  EXPECT_THAT(verdict(), testing::ContainsRegex("Mismatch.*multi-gpu-order.*2 GPUs.*cufftXtMemcpy"));
  EXPECT_LT(correlation(greysOf(picture(6)), greysOf(picture(7))), 0.9);
  expectPanelsAreDrawn("6-cause");
  click("undoIt");
  EXPECT_GT(correlation(greysOf(picture(6)), greysOf(picture(7))), 0.999);
  EXPECT_THAT(text("metrics"), testing::ContainsRegex("Relative L2\\s+[0-9.]+e-[78]"));
  expectPanelsAreDrawn("6-undone");
}

TEST_F(Journey, FindsOneBadPixelInSixtySevenMillion) {
  constexpr Index side = 8192;
  const Array right = Array::generate(
      {side, side}, float32, [](Index i) { return 1 + (i / side * 7 ^ i % side * 5) % 4096 / 4096.0; });
  drop({saved("a.npy", right), saved("b.npy", with_element(right, 6001 * side + 1234, 2.5))});
  EXPECT_THAT(verdict(), HasSubstr("only at [6001, 1234]"));
  const QImage difference = picture(2);
  const QPoint expected(static_cast<int>(1234.0 * difference.width() / side),
                        static_cast<int>(6001.0 * difference.height() / side));
  const Array near = greysOf(difference.copy(QRect(expected - QPoint(2, 2), QSize(5, 5))));
  EXPECT_GT(std::ranges::max(near.values<float>()), 150);  // A light orange, on a dark ground.
  expectPanelsAreDrawn("7-zoomed-out");
  press(Qt::Key_G);
  EXPECT_THAT(text("readout"), testing::ContainsRegex("x 1234 y 6001 .*B 2.5"));
  const Mapping mapping = figure().cells()[2].mapping(scene(), window.workspace().viewSettings());
  EXPECT_NEAR(mapping.x.sample(mapping.x.pixels / 2), 1234.5, 0.01);
  EXPECT_GT(mapping.x.scale, 40);
  expectPanelsAreDrawn("7-worst");
}

TEST_F(Journey, StepsThroughAVolumeAndItsSpectrum) {
  const Shape shape{31, 64, 64};
  const Array grain = noise(shape, float32);
  drop({saved("psf.tif", mapped(grain, [&](Complex value, Index i) {
                const Shape at = unravel(i, shape);
                const double width = 2 + std::abs(at[0] - 15.0);
                return 100.0 + value +
                       8000 / width / width *
                           std::exp(-(std::pow(at[1] - 32, 2) + std::pow(at[2] - 32, 2)) / width / width);
              }))});
  click("experimentMode");
  choose("operation", "FFT");
  choose("axes", "3-D");
  EXPECT_EQ(text("sliceLabel0"), "kz = 0");
  const Array middle = greysOf(picture(6));
  expectPanelsAreDrawn("8-spectrum");
  press(Qt::Key_PageDown);
  EXPECT_EQ(text("sliceLabel0"), "kz = 1");
  EXPECT_FALSE(same_bits(middle, greysOf(picture(6))));
  press(Qt::Key_BracketLeft);
  slide("slice0", 0.8);
  EXPECT_EQ(text("sliceLabel0"), "z = 24");
  expectPanelsAreDrawn("8-slice");
}

TEST_F(Journey, GivesADemoByKeyboardAlone) {
  openExample("gpu");
  press(Qt::Key_F11);
  window.resize(1366, 768);
  EXPECT_FALSE(find<QWidget>("kernel").isVisible());
  press(Qt::Key_E);
  for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_Down, Qt::Key_Return}) press(key);
  const Array blurred = greysOf(picture(1));
  press(Qt::Key_Up);
  EXPECT_FALSE(same_bits(blurred, greysOf(picture(1))));
  for (const Example& example : std::span(examples()).subspan(3)) {
    press(Qt::Key_Right);
    EXPECT_EQ(text("notice"), example.caption);
    if (example.scan) continue;
    const bool injected = !example.engines.empty() && example.engines.back().starts_with("injected");
    EXPECT_THAT(verdict(), testing::StartsWith(injected ? "Mismatch" : "Rounding only")) << example.name;
    EXPECT_THAT(verdict(), Not(HasSubstr("unknown"))) << example.name;
    expectPanelsAreDrawn("9-" + qs(example.name));
  }
  press(Qt::Key_Escape);
  EXPECT_TRUE(find<QWidget>("addStep").isVisible());
}

TEST_F(Journey, SeeWhatWasAssumedAndStateOrAcceptAConvention) {
  const Array input = noise({48, 40});
  const Array ortho = computed({.operation = Operation::fft, .norm = Norm::ortho}, {input});
  drop({saved("cpu.npy", ortho), saved("gpu.npy", jittered(ortho))});
  window.opener().chooseInput();
  answerFileDialog(saved("input.npy", input));
  EXPECT_THAT(verdict(), testing::StartsWith("Rounding only."));
  click("showDetails");
  EXPECT_THAT(text("assumed"), HasSubstr("Operation fft, Axes 0,1, Scaling ortho"));
  expectPanelsAreDrawn("assumed");

  Q_EMIT find<QLabel>("assumed").linkActivated("--norm");
  EXPECT_TRUE(find<QComboBox>("norm").view()->isVisible());
  find<QComboBox>("norm").hidePopup();
  choose("norm", "backward (NumPy)");
  EXPECT_THAT(verdict(), testing::AllOf(HasSubstr("both differ"), HasSubstr("With Scaling ortho")));
  EXPECT_THAT(text("assumed"), Not(HasSubstr("Scaling")));
  click("acceptIt");
  EXPECT_THAT(verdict(), testing::AllOf(testing::StartsWith("Rounding only."), HasSubstr("Accepted scale")));
  expectPanelsAreDrawn("accepted");
}

}  // namespace
}  // namespace fftscope::ui
