#pragma once

#include <QAbstractButton>
#include <QMenu>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// Says why a command cannot act; empty if it can.
using Obstacle = std::function<QString()>;
Obstacle unless(std::function<bool()> can, QString reason);
Obstacle needsPicture(const Workspace& workspace);

struct Command {
  /// What buttons find it by. Empty if it has none.
  QString name;
  QString text;
  QList<QKeySequence> keys;
  std::function<void()> run;
  Obstacle obstacle;
  /// Set for a switch.
  std::function<bool()> isOn;
};

/// Every command of the window, each as one action, which the menus, the buttons, the palette and the list of
/// keys share.
class Commands : public QObject {
  Q_OBJECT

 public:
  struct Entry : Command {
    QAction* action = nullptr;
    /// The title of its menu.
    QString group;
  };

  Commands(QWidget& window, Workspace& workspace);

  /// The command reports any Error that it throws, and says why if it cannot act.
  void add(QMenu& menu, Command command);
  void run(const QString& name) const { named_.at(name)->action->trigger(); }
  /// Makes the button run the command of its own name, and show its state. That may be added later.
  template <class Button>
  Button* bound(Button* button) {
    bind(*button);
    return button;
  }
  /// The buttons follow the workspace by themselves. This is for what changes outside it.
  void refreshButtons() { refreshing_.start(); }
  [[nodiscard]] const std::deque<Entry>& entries() const { return entries_; }

 private:
  struct BoundButton {
    QAbstractButton* button = nullptr;
    QString name;
    /// The obstacle that it shows; nothing at first.
    std::optional<QString> shownReason;
  };

  void bind(QAbstractButton& button);
  void showStates();

  QWidget& window_;
  Workspace& workspace_;
  std::deque<Entry> entries_;
  std::map<QString, const Entry*> named_;
  std::vector<BoundButton> buttons_;
  /// One change sends many signals, and the buttons need to follow only the last.
  QTimer refreshing_;
};

}  // namespace fftscope::ui
