#include "ui/commands/commands.hpp"

namespace fftscope::ui {

Obstacle unless(std::function<bool()> can, QString reason) {
  return [can = std::move(can), reason = std::move(reason)] { return can() ? "" : reason; };
}

Obstacle needsPicture(const Workspace& workspace) {
  return unless([&workspace] { return !workspace.scene()->tiles.empty(); },
                QObject::tr("There is no picture yet."));
}

Commands::Commands(QWidget& window, Workspace& workspace) : window_(window), workspace_(workspace) {
  for (const auto signal :
       {&Workspace::sceneChanged, &Workspace::situationChanged, &Workspace::contentChanged,
        &Workspace::viewSettingsChanged, &Workspace::busyChanged})
    connect(&workspace, signal, this, &Commands::refreshButtons);
  refreshing_.setSingleShot(true);
  connect(&refreshing_, &QTimer::timeout, this, &Commands::showStates);
}

void Commands::add(QMenu& menu, Command command) {
  if (!command.obstacle) command.obstacle = [] { return QString(); };
  QAction* action = menu.addAction(command.text);
  const Entry& own = entries_.emplace_back(Entry{std::move(command), action, menu.title().remove('&')});
  named_[own.name] = &own;
  action->setObjectName(own.name);
  action->setShortcuts(own.keys);
  action->setCheckable(own.isOn != nullptr);
  // Keys keep working while the menu bar is hidden.
  window_.addAction(action);
  menu.setToolTipsVisible(true);

  connect(action, &QAction::triggered, this, [this, &own] {
    if (const QString reason = own.obstacle(); reason.isEmpty()) {
      workspace_.document().attempt(own.run);
    } else {
      Q_EMIT workspace_.told(reason);
    }
    refreshButtons();
  });
  // It is disabled only while the menu shows, since the key of a disabled action could not say why.
  connect(&menu, &QMenu::aboutToShow, action, [&own] {
    own.action->setToolTip(own.obstacle());
    own.action->setEnabled(own.obstacle().isEmpty());
    if (own.isOn) own.action->setChecked(own.isOn());
  });
  connect(
      &menu, &QMenu::aboutToHide, action, [action] { action->setEnabled(true); }, Qt::QueuedConnection);
}

void Commands::bind(QAbstractButton& button) {
  buttons_.push_back({&button, button.objectName()});
  connect(&button, &QAbstractButton::clicked, this, [this, name = button.objectName()] { run(name); });
}

void Commands::showStates() {
  for (auto& [button, name, shownReason] : buttons_) {
    const Entry& own = *named_.at(name);
    const QString reason = own.obstacle();
    if (own.isOn) {
      button->setCheckable(true);
      button->setChecked(reason.isEmpty() && own.isOn());
    }
    if (std::exchange(shownReason, reason) == reason) continue;
    const QString title = QString(own.text).remove("…");
    const QString key = own.action->shortcut().toString(QKeySequence::NativeText);
    button->setEnabled(reason.isEmpty());
    button->setAccessibleName(title);
    button->setToolTip(reason.isEmpty() ? title + (key.isEmpty() ? "" : " (" + key + ")") : reason);
  }
}

}  // namespace fftscope::ui
