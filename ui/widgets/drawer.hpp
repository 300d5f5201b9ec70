#pragma once

#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace fftscope::ui {

/// The panels under the pictures, one at a time. Closed, it is only their tabs, and with none to offer it is
/// gone.
class Drawer : public QWidget {
  Q_OBJECT

 public:
  Drawer();

  void add(const QString& title, QWidget* panel);
  /// A panel that is newly offered comes to the front, and if it `opens` is shown.
  void offer(QWidget* panel, bool isOffered, bool opens = true);
  void reveal(QWidget* panel);
  /// Closes the drawer if this panel is in front.
  void putAway(const QWidget* panel);
  /// Lets it take all the room, for when there are no pictures.
  void setFilling(bool fills);
  void setSuppressed(bool suppressed);
  [[nodiscard]] bool isOpen() const { return !isHidden() && !panels_->isHidden(); }

 Q_SIGNALS:
  /// It may have opened or closed.
  void moved();

 protected:
  /// Dragging the row of tabs sets its height.
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  void setOpen(bool open);
  void refresh();

  QTabBar* tabs_;
  QToolButton* toggle_;
  QStackedWidget* panels_ = new QStackedWidget;
  bool isSuppressed_ = false;
  int grip_ = 0;
  /// Zero until the user has chosen one.
  int chosenHeight_ = 0;
};

}  // namespace fftscope::ui
