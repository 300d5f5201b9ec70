#include "ui/widgets/fold.hpp"

#include <QVBoxLayout>

#include "ui/look/controls.hpp"

namespace fftscope::ui {

Fold::Fold(const QString& name, const QString& title, const std::vector<QWidget*>& parts)
    : title_(toolButton(name, title, {}, true)) {
  // The button holds the state, but a heading should not look pressed.
  QPalette unpressed;
  unpressed.setColor(QPalette::Highlight, Qt::transparent);
  title_->setPalette(unpressed);
  title_->setAutoRaise(true);
  title_->setFont(fontOf(TextStyle::strong));
  title_->setIcon(iconNamed("chevron-right"));
  title_->setIconSize({11, 11});
  title_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* body = new QWidget;
  auto* inside = bare<QVBoxLayout>(body, 4);
  for (QWidget* part : parts) inside->addWidget(part);
  auto* column = bare<QVBoxLayout>(this, 4);
  column->addWidget(title_);
  column->addWidget(body);
  body->hide();
  connect(title_, &QToolButton::toggled, this, [this, body](bool open) {
    title_->setIcon(iconNamed(open ? "chevron-down" : "chevron-right"));
    body->setVisible(open);
  });
}

}  // namespace fftscope::ui
