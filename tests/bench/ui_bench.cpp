// Times the real window and prints JSON: `ui-bench frames SIDE` or `ui-bench slider SIDE [ENGINE ENGINE]`.
#include <fmt/format.h>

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
    window.workspace().changeLook([&](Look& look) {
      look.viewport = {0.5 + 0.2 * std::sin(frame / 20.0), 0.5, std::exp2(frame % 150 / 18.0)};
      look.contrasts["k-space Magnitude"].high = 1 - frame / 900.0;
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
  words[0] == "frames" ? timeFrames(window, shape)
                       : timeSlider(window, shape, {words.begin() + 2, words.end()});
  std::fflush(stdout);
  std::_Exit(0);
}
