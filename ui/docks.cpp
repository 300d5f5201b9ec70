#include "ui/docks.hpp"

#include <QtWidgets>

namespace fftscope::ui {

QDockWidget* Docks::addDock(const QString& name, QWidget* content, Qt::DockWidgetArea area) {
  auto* dock = new QDockWidget(name);
  dock->setObjectName(name);
  dock->setTitleBarWidget(new QWidget);
  dock->setWidget(content);
  window_.addDockWidget(area, dock);
  connect(dock->toggleViewAction(), &QAction::triggered, this,
          [this, name](bool shown) { QSettings().setValue(settingOf(name), shown); });
  return dock;
}

void Docks::add(QWidget* controls, QWidget* plots) {
  controls_ = addDock("Controls", controls, Qt::LeftDockWidgetArea);
  plots_ = addDock("Plots", plots, Qt::RightDockWidgetArea);
  connect(&workspace_, &Workspace::situationChanged, this, &Docks::arrange);
}

void Docks::arrange() {
  const ArrayRequest& request = workspace_.document().request();
  const bool judges = workspace_.judges();
  const bool compares = workspace_.content().arrangement != Arrangement::explore;
  const bool hasInput = !request.operands.input.empty();
  if (std::exchange(judged_, judges) != judges) useful_.clear();
  for (const auto& [dock, useful] : {std::pair(controls_, (hasInput || !judges) && !presenting_),
                                     {plots_, (!judges || compares || !hasInput) && !presenting_}}) {
    if (useful_.contains(dock) && useful_[dock] == useful) continue;
    useful_[dock] = useful;
    dock->setVisible(useful &&
                     QSettings().value(settingOf(dock->objectName()), judges || dock == controls_).toBool());
  }
  Q_EMIT arranged();
}

void Docks::togglePresentation() {
  presenting_ = !presenting_;
  QFont font = QApplication::font();
  if (presenting_) font.setPointSizeF(1.35 * font.pointSizeF());
  window_.centralWidget()->setFont(font);
  window_.setWindowState(window_.windowState().setFlag(Qt::WindowFullScreen, presenting_));
  useful_.clear();
  arrange();
}

}  // namespace fftscope::ui
