#pragma once

#include <QApplication>
#include <QDockWidget>
#include <QMainWindow>
#include <QToolBar>

namespace fftscope::ui {

/// Full screen with large type, and nothing but the verdict and the pictures.
class Presentation {
 public:
  explicit Presentation(QMainWindow& window) : window_(window) {}

  [[nodiscard]] bool active() const { return !layout_.isEmpty(); }

  void toggle() {
    if (active()) {
      window_.centralWidget()->setFont(QApplication::font());
      window_.setWindowState(window_.windowState() & ~Qt::WindowFullScreen);
      window_.restoreState(std::exchange(layout_, {}));
      return;
    }
    layout_ = window_.saveState();
    for (QWidget* dock : window_.findChildren<QDockWidget*>()) dock->hide();
    for (QWidget* bar : window_.findChildren<QToolBar*>()) bar->hide();
    QFont large = QApplication::font();
    large.setPointSizeF(1.35 * large.pointSizeF());
    window_.centralWidget()->setFont(large);
    window_.setWindowState(window_.windowState() | Qt::WindowFullScreen);
  }

 private:
  QMainWindow& window_;
  QByteArray layout_;
};

}  // namespace fftscope::ui
