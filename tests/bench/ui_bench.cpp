// Times the real window and prints JSON: `ui-bench frames SIDE` , `ui-bench slider SIDE [ENGINE ENGINE]`
// `ui-bench calls COUNT` or `ui-bench view FILE`.
#include <fmt/format.h>
#include <QScrollBar>
#include <QTableView>

#include <QtWidgets>

#include "ui/figure/figure_view.hpp"
#include "ui/main_window.hpp"

namespace fftscope::ui {
namespace {

/// Runs the event loop until `done`, and returns the longest time in ms for which it did not turn.
double spinUntil(const std::function<bool()>& done) {
  QEventLoop loop;
  QTimer tick;
  QElapsedTimer since;
  double longest = 0;
  QObject::connect(&tick, &QTimer::timeout, [&] {
    longest = std::max(longest, since.nsecsElapsed() / 1e6);
    if (done()) loop.quit();
    since.start();
  });
  tick.setTimerType(Qt::PreciseTimer);
  tick.start(2);
  since.start();
  loop.exec();
  return longest;
}

void timeFrames(MainWindow& window, const std::string& shape) {
  const std::string input = "pattern:noise::dtype=complex64,shape=" + shape;
  window.opener().open({{input}, {.operation = Operation::fft}, true, {"fftw", "reference"}, 1});
  const double blocked = spinUntil([&] { return !window.busy(); });
  auto& figure = *window.findChild<FigureView*>();
  std::vector<double> times;
  for (int frame = 0; frame < 300; ++frame) {
    QElapsedTimer timer;
    timer.start();
    window.workspace().changeViewSettings([&](ViewSettings& viewSettings) {
      viewSettings.viewport = {0.5 + 0.2 * std::sin(frame / 20.0), 0.5, std::exp2(frame % 150 / 18.0)};
      viewSettings.contrasts["k-space magnitude"].high = 1 - frame / 900.0;
    });
    figure.repaint();
    times.push_back(timer.nsecsElapsed() / 1e6);
  }
  std::ranges::sort(times);
  fmt::print(R"({{"panels": {}, "median_ms": {}, "p95_ms": {}, "blocked_ms": {}}})", figure.cells().size(),
             times[150], times[285], std::max(blocked, times.back()));
}

void timeSlider(MainWindow& window, const std::string& shape, const std::vector<std::string>& engines) {
  constexpr int seconds = 3;
  window.workspace().document().machines()->connect_for(engines);
  window.opener().open({{"pattern:phantom::shape=" + shape}, {}, true, engines});
  spinUntil([&] { return !window.busy(); });
  auto& slider = *window.findChild<QSlider*>("kernelSize");
  int pictures = 0;
  const auto counting = QObject::connect(&window.workspace(), &Workspace::sceneChanged, [&] { ++pictures; });
  QElapsedTimer timer;
  timer.start();
  // A mouse reports about every 8 ms.
  spinUntil([&] {
    slider.setValue(static_cast<int>(30 + std::abs(timer.elapsed() / 8 % 80 - 40)));
    return timer.hasExpired(qint64{1000} * seconds);
  });
  QObject::disconnect(counting);
  fmt::print(R"({{"per_second": {}}})", 1.0 * pictures / seconds);
}

/// The 95th percentile of the time from a change until its picture is drawn.
double frameTime(MainWindow& window, const std::function<void(int frame)>& change) {
  constexpr int frames = 120;
  std::vector<double> times;
  for (int frame = 0; frame < frames; ++frame) {
    QElapsedTimer timer;
    timer.start();
    change(frame);
    while (window.workspace().busy()) QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    QCoreApplication::processEvents();
    times.push_back(timer.nsecsElapsed() / 1e6);
  }
  std::ranges::sort(times);
  return times[frames * 95 / 100];
}

/// Scrolls through the table of so many calls.
void timeCalls(MainWindow& window, int count) {
  window.findChild<QAction*>("checkProgram")->trigger();
  auto& view = *window.findChild<QTableView*>("calls");
  std::vector<QJsonArray> lines{{"site", "cufftExecR2C r2c 96×70", "solver.cu:88, in step", ""}};
  for (int call = 1; call <= count; ++call) lines.push_back({"call", call, "rounding", 1e-7, 1e-6, 0, -1});
  static_cast<CallTable*>(view.model())->take(lines);
  fmt::print(R"({{"scroll_ms": {}}})",
             frameTime(window, [&](int frame) { view.verticalScrollBar()->setValue(frame * 811 % count); }));
}

/// The file has coils, rows, columns and slices.
void timeViewing(MainWindow& window, const std::string& file) {
  Workspace& workspace = window.workspace();
  QElapsedTimer timer;
  timer.start();
  window.opener().open({{file}});
  spinUntil([&] { return !workspace.scene()->tiles.empty(); });
  QCoreApplication::processEvents();
  const qint64 first = timer.elapsed();
  spinUntil([&] { return !window.busy(); });
  const qint64 loaded = timer.elapsed();
  auto& slider = *window.findChild<QSlider*>("position3");
  const auto stepping = [&](AxisUse coils, bool transforms) {
    workspace.changeView([&](ViewSpec& spec) {
      spec.axes[0].use = coils;
      spec.axes[1].fourier = spec.axes[2].fourier = transforms;
    });
    return frameTime(window, [&](int frame) { slider.setValue(frame % (slider.maximum() + 1)); });
  };
  const double step = stepping(AxisUse::slider, false);
  const double zoom = frameTime(window, [&](int frame) {
    workspace.changeViewSettings(
        [&](ViewSettings& viewSettings) { viewSettings.viewport.zoom = std::exp2((frame + 1) % 60 / 15.0); });
  });
  const double transform = stepping(AxisUse::slider, true);
  const double sum = stepping(AxisUse::root_sum_of_squares, false);
  fmt::print(
      R"({{"first_ms": {}, "loaded_ms": {}, "step_ms": {}, "zoom_ms": {}, "transform_ms": {}, "sum_ms": {}, "both_ms": {}}})",
      first, loaded, step, zoom, transform, sum, stepping(AxisUse::root_sum_of_squares, true));
}

}  // namespace
}  // namespace fftscope::ui

int main(int argc, char** argv) {
  using namespace fftscope::ui;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 2) return 2;
  const QApplication application(argc, argv);
  prepareApplication();
  MainWindow window;
  window.resize(1366, 768);
  window.show();
  const std::string shape = words[1] + "x" + words[1];
  if (words[0] == "frames") timeFrames(window, shape);
  if (words[0] == "slider") timeSlider(window, shape, {words.begin() + 2, words.end()});
  if (words[0] == "calls") timeCalls(window, std::stoi(words[1]));
  if (words[0] == "view") timeViewing(window, words[1]);
  std::fflush(stdout);
  std::_Exit(0);
}
