#pragma once

#include <QDockWidget>
#include <QMainWindow>
#include <QSettings>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// Decides which side panels are shown. To leave room for the pictures, one is shown only while it applies,
/// and the user has not folded it away.
class Docks : public QObject {
  Q_OBJECT

 public:
  /// What the window is being used for.
  enum class Use { data, program, talk };

  Docks(QMainWindow& window, Workspace& workspace) : window_(window), workspace_(workspace) {}

  void add(QWidget* controls, QWidget* program, QWidget* inspector);
  [[nodiscard]] Use use() const { return use_; }
  /// Enters full screen for a talk, and leaves it afterwards.
  void setUse(Use use);
  [[nodiscard]] bool isShown(Qt::DockWidgetArea side) const { return !dockAt(side).isHidden(); }
  void setShown(Qt::DockWidgetArea side, bool shown);
  void setDrawerOpen(bool open);
  void reset();

 Q_SIGNALS:
  void arranged();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  QDockWidget* addDock(const QString& name, const QString& title, QWidget* content, Qt::DockWidgetArea side,
                       int width);
  [[nodiscard]] QDockWidget& dockAt(Qt::DockWidgetArea side) const;
  /// Where the user's choice to show a panel is kept.
  [[nodiscard]] QString settingOf(const QDockWidget& dock) const;
  void arrange();

  QMainWindow& window_;
  Workspace& workspace_;
  /// Making a QSettings checks its file, and `arrange` runs at every step of a slider.
  QSettings settings_;
  QDockWidget* controls_ = nullptr;
  QDockWidget* program_ = nullptr;
  QDockWidget* inspector_ = nullptr;
  Use use_ = Use::data;
  bool isDrawerOpen_ = false;
};

}  // namespace fftscope::ui
