#include <QApplication>
#include <QBuffer>
#include <QSettings>
#include <QTimer>
#include <iostream>

#include <QFileInfo>
#include <QFontDatabase>
#include "app/arguments.hpp"
#include "core/array/error.hpp"
#include "core/system/module.hpp"
#include "core/system/output_file.hpp"
#include "core/system/terminal_text.hpp"
#include "ui/main_window.hpp"
#include "ui/model/examples.hpp"

namespace fftscope::ui {
namespace {

constexpr int errorStatus = 2;

/// Work that cannot be interrupted may still be going on, so nothing is torn down.
[[noreturn]] void leave(int status, const std::string& complaint = {}) {
  if (!complaint.empty()) std::cerr << "fftscope: " << terminal_text(complaint) << '\n';
  std::cout.flush();
  TemporaryFile::remove_all();
  std::_Exit(status);
}

void requireDisplay(const Arguments& arguments) {
  static const std::string advice =
      "The window cannot open, for want of a display: use ssh -X, --screenshot, or fftscope-cli.";
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
    if (arguments.screenshot.empty()) leave(errorStatus, advice);
    qputenv("QT_QPA_PLATFORM", "offscreen");
  }
  // Qt would abort on a display that does not answer.
  qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    if (type == QtFatalMsg) leave(errorStatus, advice + "\n" + message.trimmed().toStdString());
  });
}

/// The bundle has plugins and fonts of its own. Those that the machine or the user's environment names may be
/// missing, or made for another Qt. The programs that the window starts get that environment unchanged.
std::unique_ptr<QApplication> startQt(char** argv) {
  static int argc = 1;  // Qt's own options would be mistaken for ours.
  const QString bundled = QString::fromStdString(path_beside_core("qt6"));
  if (!QFileInfo::exists(bundled + "/fonts.conf")) return std::make_unique<QApplication>(argc, argv);
  constexpr const char* fontSettings = "FONTCONFIG_FILE";
  const QByteArray usersSettings = qgetenv(fontSettings);
  qputenv(fontSettings, QFile::encodeName(bundled + "/fonts.conf"));
  QApplication::setLibraryPaths({bundled + "/plugins"});
  auto application = std::make_unique<QApplication>(argc, argv);
  QFontDatabase::families();
  usersSettings.isNull() ? qunsetenv(fontSettings) : qputenv(fontSettings, usersSettings);
  return application;
}

void openFirst(MainWindow& window, const Arguments& arguments) {
  OpenRequest toOpen{
      arguments.sources, arguments.experiment, arguments.has_operation || arguments.experiment.centered,
      arguments.engines, arguments.executions, arguments.accepted};
  toOpen.reference = arguments.reference;
  Experiment plain;
  plain.input = toOpen.experiment.input;
  toOpen.runs = toOpen.guessesNothing || !toOpen.engines.empty() || toOpen.experiment != plain ||
                arguments.stage || arguments.raw_order || toOpen.executions;
  if (toOpen.sources.empty() &&
      (toOpen.guessesNothing || !toOpen.engines.empty() || !toOpen.experiment.input.empty()))
    toOpen.sources = {toOpen.experiment.input.empty() ? "pattern:phantom" : toOpen.experiment.input};
  const auto prepare = [arguments](Content& content) {
    if (arguments.stage) content.stage = arguments.stage;
    content.permuted = arguments.raw_order;
    content.fit = arguments.fit;
    if (arguments.metrics) content.arrangement = Arrangement::measure;
  };
  if (!toOpen.sources.empty()) return window.opener().open(toOpen, prepare);
  window.opener().openExample(arguments.example.empty() ? examples().front().name : arguments.example,
                              prepare);
}

void saveScreenshot(MainWindow& window, const std::string& path) {
  QEventLoop loop;
  QTimer poll;
  int quietTicks = 0;
  QObject::connect(&poll, &QTimer::timeout, &loop, [&] {
    quietTicks = window.busy() ? 0 : quietTicks + 1;
    if (quietTicks == 3) loop.quit();
  });
  poll.start(20);
  loop.exec();
  QBuffer png;
  window.grab().save(&png, "PNG");
  write_file(path, png.data().toStdString());
  const Document& document = window.workspace().document();
  if (!document.error().isEmpty()) throw InputError(document.error().toStdString());
  if (document.judged() && !document.judged()->error().empty()) throw EngineError(document.judged()->error());
}

[[noreturn]] void runWindow(const Arguments& arguments, char** argv) {
  requireDisplay(arguments);
  const auto application = startQt(argv);
  // Without a screen, Qt complains of every size hint.
  if (QApplication::platformName() != "offscreen") qInstallMessageHandler(nullptr);
  prepareApplication();
  MainWindow window;
  try {
    set_up_machines(arguments, *window.workspace().document().machines());
    openFirst(window, arguments);
    if (QApplication::platformName() == "offscreen") window.resize(1366, 768);
    window.show();
    if (!arguments.screenshot.empty()) {
      saveScreenshot(window, arguments.screenshot);
      leave(0);
    }
  } catch (const Error& error) {
    leave(errorStatus, error.what());
  }
  if (Talk::hasLastTime()) {
    QTimer::singleShot(1000, &window, [&window] {
      Q_EMIT window.workspace().told(
          Talk::slidesOfLastTime().empty()
              ? QObject::tr("File ▸ Reopen brings back what was open last time, with its edits.")
              : QObject::tr("File ▸ Reopen brings back the slides of your last talk."));
    });
  }
  QApplication::exec();
  while (window.saving()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  QSettings().sync();
  leave(0);
}

}  // namespace
}  // namespace fftscope::ui

int main(int argc, char** argv) {
  using namespace fftscope;
  try {
    if (const auto arguments = parse_arguments(Program::window, argc, argv)) ui::runWindow(*arguments, argv);
  } catch (const std::exception& error) {
    ui::leave(ui::errorStatus, error.what());
  }
}
