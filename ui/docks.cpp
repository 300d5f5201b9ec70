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
          [name](bool shown) { QSettings().setValue("hide" + name, !shown); });
  return dock;
}

void Docks::add(QWidget* controls, QWidget* plots) {
  controls_ = addDock("Controls", controls, Qt::LeftDockWidgetArea);
  plots_ = addDock("Plots", plots, Qt::RightDockWidgetArea);
  connect(&workspace_, &Workspace::contentChanged, this, &Docks::arrange);
  connect(&workspace_.document(), &Document::requestChanged, this, &Docks::arrange);
}

void Docks::arrange() {
  const Request& request = workspace_.document().request();
  const bool compares = workspace_.content().arrangement == Arrangement::compare;
  const bool hasInput = !request.operands.input.empty();
  for (const auto& [dock, useful] :
       {std::pair(controls_, hasInput && !presenting_),
        {plots_, (compares || !hasInput) && (!presenting_ || request.experiment.iterations > 1)}}) {
    if (useful_.contains(dock) && useful_[dock] == useful) continue;
    useful_[dock] = useful;
    dock->setVisible(useful && !QSettings().value("hide" + dock->objectName()).toBool());
  }
}

void Docks::togglePresentation() {
  presenting_ = !presenting_;
  for (QWidget* bar : window_.findChildren<QToolBar*>()) bar->setVisible(!presenting_);
  QFont font = QApplication::font();
  if (presenting_) font.setPointSizeF(1.35 * font.pointSizeF());
  window_.centralWidget()->setFont(font);
  window_.setWindowState(window_.windowState().setFlag(Qt::WindowFullScreen, presenting_));
  useful_.clear();
  arrange();
}

}  // namespace fftscope::ui
