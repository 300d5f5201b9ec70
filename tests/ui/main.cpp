#include "tests/ui/driver.hpp"
#include "ui/look/theme.hpp"

int main(int argc, char** argv) {
  using namespace fftscope;
  const test::TempFolder home;  // The user's settings stay out of it.
  for (const char* name : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"})
    setenv(name, home.path().c_str(), 1);
  setenv("QT_QPA_PLATFORM", "offscreen", 1);
  testing::InitGoogleMock(&argc, argv);
  const QApplication application(argc, argv);
  qInstallMessageHandler(
      [](QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& message) {
        if (!message.startsWith("This plugin does not") && !message.startsWith("QStandardPaths"))
          std::cerr << message.toStdString() << '\n';
      });
  ui::prepareApplication();
  if (qEnvironmentVariableIsSet("FFTSCOPE_LIGHT")) ui::applyTheme(ui::Theme::light);
  const int status = RUN_ALL_TESTS();
  TaskThread::wait_for_abandoned();
  return status;
}
