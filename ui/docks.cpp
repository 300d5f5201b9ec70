#include "ui/docks.hpp"

#include <QEvent>
#include <QHBoxLayout>
#include <QMenuBar>
#include <QScrollArea>
#include <QStatusBar>

#include "ui/look/controls.hpp"

namespace fftscope::ui {
namespace {

/// The inspector is hidden by default if the window is narrower than this, or if it is lower while the drawer
/// is open.
constexpr QSize roomForInspector(1200, 900);

}  // namespace

QDockWidget* Docks::addDock(const QString& name, const QString& title, QWidget* content,
                            Qt::DockWidgetArea side, int width) {
  auto* dock = new QDockWidget(title);
  dock->setObjectName(name);
  dock->setFeatures(QDockWidget::NoDockWidgetFeatures);
  dock->setAutoFillBackground(true);
  dock->setBackgroundRole(QPalette::AlternateBase);
  const bool closes = name == "program";
  QToolButton* fold = iconButton(
      "fold-" + name, closes ? "x-lg" : (side == Qt::LeftDockWidgetArea ? "chevron-left" : "chevron-right"),
      closes ? tr("Back to the data") : tr("Fold this panel away"));
  connect(fold, &QToolButton::clicked, this,
          [=, this] { closes ? setUse(Use::data) : setShown(side, false); });
  auto* bar = new QWidget;
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins(side == Qt::LeftDockWidgetArea ? 10 : 8, 6, 8, 2);
  row->addWidget(heading(title), 1);
  row->addWidget(fold);
  dock->setTitleBarWidget(bar);

  auto* scroll = new QScrollArea;
  content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  scroll->setWidget(content);
  content->setBackgroundRole(QPalette::AlternateBase);
  scroll->setWidgetResizable(true);
  scroll->setFrameShape(QFrame::NoFrame);
  scroll->setFocusPolicy(Qt::NoFocus);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  scroll->setMinimumWidth(width);
  scroll->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
  dock->setWidget(scroll);
  window_.addDockWidget(side, dock);
  return dock;
}

void Docks::add(QWidget* controls, QWidget* program, QWidget* inspector) {
  controls_ = addDock("controls", tr("Data"), controls, Qt::LeftDockWidgetArea, 252);
  program_ = addDock("program", tr("Check a program"), program, Qt::LeftDockWidgetArea, 272);
  inspector_ = addDock("inspector", tr("Inspector"), inspector, Qt::RightDockWidgetArea, 212);
  window_.installEventFilter(this);
  connect(&workspace_, &Workspace::situationChanged, this, &Docks::arrange);
}

bool Docks::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) arrange();
  return false;
}

QDockWidget& Docks::dockAt(Qt::DockWidgetArea side) const {
  return side == Qt::RightDockWidgetArea ? *inspector_ : (use_ == Use::program ? *program_ : *controls_);
}

QString Docks::settingOf(const QDockWidget& dock) const {
  return QString("panels/%1-%2")
      .arg(use_ == Use::program ? "program" : (workspace_.judges() ? "judging" : "viewing"),
           dock.objectName());
}

void Docks::setShown(Qt::DockWidgetArea side, bool shown) {
  settings_.setValue(settingOf(dockAt(side)), shown);
  arrange();
}

void Docks::setDrawerOpen(bool open) {
  if (std::exchange(isDrawerOpen_, open) != open) arrange();
}

void Docks::reset() {
  settings_.remove("panels");
  setUse(Use::data);
  window_.resizeDocks({controls_, program_, inspector_}, {1, 1, 1}, Qt::Horizontal);
}

void Docks::setUse(Use use) {
  if (use == Use::program) settings_.remove("panels/program-program");
  const bool presents = use == Use::talk;
  if ((std::exchange(use_, use) == Use::talk) != presents)
    window_.setWindowState(window_.windowState().setFlag(Qt::WindowFullScreen, presents));
  arrange();
}

void Docks::arrange() {
  const auto place = [&](QDockWidget* dock, bool applies, bool isUsual) {
    dock->setVisible(applies && settings_.value(settingOf(*dock), isUsual).toBool());
  };
  place(controls_, use_ == Use::data, true);
  place(program_, use_ == Use::program, true);
  const bool hasRoom = window_.width() >= roomForInspector.width() &&
                       (!isDrawerOpen_ || window_.height() >= roomForInspector.height());
  place(inspector_, use_ != Use::talk,
        use_ == Use::data && workspace_.judges() && !workspace_.state().request.sides.empty() && hasRoom);
  window_.menuBar()->setVisible(use_ != Use::talk);
  window_.statusBar()->setVisible(use_ != Use::talk);
  Q_EMIT arranged();
}

}  // namespace fftscope::ui
