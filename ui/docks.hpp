#pragma once

#include <QDockWidget>
#include <QMainWindow>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// Gives the pictures the room: a side panel is shown only while it has something to offer, or the user
/// asks for it. Presentation mode is full screen with large type, the verdict and the pictures.
class Docks : public QObject {
  Q_OBJECT

 public:
  Docks(QMainWindow& window, Workspace& workspace) : window_(window), workspace_(workspace) {}

  void add(QWidget* controls, QWidget* plots);
  void showControls() { controls_->show(); }
  [[nodiscard]] QAction* plotsAction() const { return plots_->toggleViewAction(); }
  [[nodiscard]] bool presenting() const { return presenting_; }
  void togglePresentation();

 Q_SIGNALS:
  void arranged();

 private:
  QDockWidget* addDock(const QString& name, QWidget* content, Qt::DockWidgetArea area);
  void arrange();
  /// Where the user's choice to show a panel is kept.
  [[nodiscard]] QString settingOf(const QString& name) const {
    return (workspace_.judges() ? "judging" : "viewing") + name;
  }

  QMainWindow& window_;
  Workspace& workspace_;
  QDockWidget* controls_ = nullptr;
  QDockWidget* plots_ = nullptr;
  /// Whether each had something to offer when last arranged. The user's choice stands until that changes.
  std::map<QDockWidget*, bool> useful_;
  bool judged_ = false;
  bool presenting_ = false;
};

}  // namespace fftscope::ui
