#include "ui/widgets/drawer.hpp"

#include <QHBoxLayout>
#include <QMouseEvent>

#include "ui/look/controls.hpp"

namespace fftscope::ui {

Drawer::Drawer()
    : tabs_(named(new QTabBar, "drawerTabs", tr("Panels"))),
      toggle_(iconButton("toggleDrawer", "chevron-down", tr("Fold or unfold this panel"))) {
  setAutoFillBackground(true);
  setBackgroundRole(QPalette::AlternateBase);
  tabs_->setExpanding(false);
  tabs_->setUsesScrollButtons(false);
  tabs_->setFocusPolicy(Qt::TabFocus);
  auto* row = bare<QHBoxLayout>();
  auto* handle = new QWidget;
  handle->setCursor(Qt::SizeVerCursor);
  handle->setToolTip(tr("Drag to make this panel higher or lower"));
  row->addWidget(tabs_);
  row->addWidget(handle, 1);
  row->addWidget(toggle_);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(4, 0, 4, 0);
  column->setSpacing(3);
  column->addLayout(row);
  column->addWidget(panels_, 1);
  connect(tabs_, &QTabBar::currentChanged, panels_, &QStackedWidget::setCurrentIndex);
  connect(tabs_, &QTabBar::tabBarClicked, this, [this] { setOpen(true); });
  connect(toggle_, &QToolButton::clicked, this, [this] { setOpen(panels_->isHidden()); });
  setFilling(false);
  hide();
}

void Drawer::add(const QString& title, QWidget* panel) {
  // The widest panel must not set the window's least width.
  panel->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  panels_->addWidget(panel);
  tabs_->setTabVisible(tabs_->addTab(title), false);
}

void Drawer::offer(QWidget* panel, bool isOffered, bool opens) {
  const int index = panels_->indexOf(panel);
  if (tabs_->isTabVisible(index) == isOffered) return;
  const bool wasEmpty = isHidden();
  tabs_->setTabVisible(index, isOffered);
  if (isOffered && (opens || wasEmpty)) {
    tabs_->setCurrentIndex(index);
    setOpen(opens);
  }
  refresh();
}

void Drawer::reveal(QWidget* panel) {
  offer(panel, true);
  tabs_->setCurrentIndex(panels_->indexOf(panel));
  setOpen(true);
  refresh();
}

void Drawer::putAway(const QWidget* panel) {
  if (panels_->currentWidget() == panel) setOpen(false);
}

void Drawer::setFilling(bool fills) {
  constexpr int usualHeight = 132;
  const int wanted = chosenHeight_ > 0 ? chosenHeight_ : std::max(usualHeight, window()->height() / 6);
  panels_->setFixedHeight(std::min(wanted, std::max(usualHeight, window()->height() / 2)));
  if (fills) panels_->setMaximumHeight(QWIDGETSIZE_MAX);
  toggle_->setVisible(!fills);
}

void Drawer::mousePressEvent(QMouseEvent* event) {
  grip_ = qRound(event->globalPosition().y()) + panels_->height();
}

void Drawer::mouseMoveEvent(QMouseEvent* event) {
  if (toggle_->isHidden() || panels_->isHidden()) return;
  chosenHeight_ = std::max(60, grip_ - qRound(event->globalPosition().y()));
  setFilling(false);
}

void Drawer::setSuppressed(bool suppressed) {
  if (std::exchange(isSuppressed_, suppressed) != suppressed) refresh();
}

void Drawer::setOpen(bool open) {
  panels_->setVisible(open);
  toggle_->setIcon(iconNamed(open ? "chevron-down" : "chevron-up"));
  Q_EMIT moved();
}

void Drawer::refresh() {
  bool offersAny = false;
  for (int index = tabs_->count() - 1; index >= 0; --index) {
    if (!tabs_->isTabVisible(index)) continue;
    offersAny = true;
    if (!tabs_->isTabVisible(tabs_->currentIndex())) tabs_->setCurrentIndex(index);
  }
  tabs_->updateGeometry();
  panels_->setCurrentIndex(tabs_->currentIndex());
  setVisible(offersAny && !isSuppressed_);
  Q_EMIT moved();
}

}  // namespace fftscope::ui
