#include "ui/present/presenter_bar.hpp"

#include <QHBoxLayout>

#include "ui/look/controls.hpp"

namespace fftscope::ui {

PresenterBar::PresenterBar(Commands& commands)
    : label_(plainLabel("pinnedName")),
      slider_(named(new QSlider(Qt::Horizontal), "pinnedSlider", tr("The slide's slider"))),
      value_(plainLabel("pinnedValue")),
      number_(plainLabel("slideNumber")) {
  QFont large = fontOf(TextStyle::headline);
  large.setWeight(QFont::Normal);
  setFont(large);
  slider_->setFixedSize(320, 24);
  slider_->setFocusPolicy(Qt::NoFocus);
  value_->setMinimumWidth(70);
  number_->setForegroundRole(QPalette::PlaceholderText);
  auto* row = bare<QHBoxLayout>(this, 10);
  row->setContentsMargins(160, 2, 6, 8);
  row->addStretch();
  for (QWidget* widget : std::initializer_list<QWidget*>{label_, slider_, value_}) row->addWidget(widget);
  row->addStretch();
  row->addWidget(commands.bound(iconButton("previous", "chevron-left", {})));
  row->addWidget(number_);
  row->addWidget(commands.bound(iconButton("next", "chevron-right", {})));
  row->addWidget(commands.bound(iconButton("escape", "x-lg", {})));
  connect(slider_, &QSlider::valueChanged, this, [this](int step) {
    if (pinned_) pinned_->slider().setValue(step);
  });
}

void PresenterBar::present(const QString& number, ValueSlider* pinned) {
  number_->setText(number);
  pinned_ = pinned;
  for (QWidget* widget : std::initializer_list<QWidget*>{label_, slider_, value_})
    widget->setVisible(pinned != nullptr);
  if (pinned == nullptr) return;
  const QSlider& source = pinned->slider();
  const QSignalBlocker quiet(slider_);
  label_->setText(source.accessibleName());
  value_->setText(pinned->valueText());
  slider_->setRange(source.minimum(), source.maximum());
  if (!slider_->isSliderDown()) slider_->setValue(source.value());
}

}  // namespace fftscope::ui
