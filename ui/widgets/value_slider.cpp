#include "ui/widgets/value_slider.hpp"

#include <QBoxLayout>

#include "core/array/words.hpp"
#include "ui/look/controls.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

ValueSlider::ValueSlider(const QString& name, const QString& label, const SliderRange& range) {
  named(slider_, name, label);
  slider_->setFocusPolicy(Qt::TabFocus);
  slider_->setMinimumWidth(56);
  number_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
  number_->setFixedWidth(fontMetrics().horizontalAdvance("0.0088"));
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(2);
  row->addWidget(slider_, 1);
  row->addWidget(number_);
  setRange(range);
  connect(slider_, &QSlider::valueChanged, this, [this](int step) {
    showNumber(valueAt(step));
    Q_EMIT moved(valueAt(step));
  });
}

void ValueSlider::setRange(const SliderRange& range) {
  const QSignalBlocker quiet(slider_);
  range_ = range;
  slider_->setRange(range.hasOff ? -1 : 0, range.steps);
  slider_->setPageStep(std::max(1, range.steps / 16));
}

std::optional<double> ValueSlider::valueAt(int step) const {
  if (step < 0) return std::nullopt;
  const double fraction = static_cast<double>(step) / range_.steps;
  const double value = range_.geometric ? range_.first * std::pow(range_.last / range_.first, fraction)
                                        : std::lerp(range_.first, range_.last, fraction);
  return to_number(format_number(value, value < 0.1 ? 2 : 3));
}

void ValueSlider::setValue(std::optional<double> value) {
  showNumber(value);
  if (slider_->isSliderDown() || valueAt(slider_->value()) == value) return;
  const QSignalBlocker quiet(slider_);
  if (!value || (range_.geometric && *value <= 0)) return slider_->setValue(-1);
  const double fraction = range_.geometric
                              ? std::log(*value / range_.first) / std::log(range_.last / range_.first)
                              : (*value - range_.first) / (range_.last - range_.first);
  slider_->setValue(static_cast<int>(std::lround(std::clamp(fraction, 0.0, 1.0) * range_.steps)));
}

void ValueSlider::nudge(int direction) {
  slider_->setValue(std::max(
      0, slider_->value() + direction * (range_.last > range_.first ? 1 : -1) * slider_->pageStep()));
}

void ValueSlider::showNumber(std::optional<double> value) {
  number_->setText(value ? qs(format_number(*value)) : tr("off"));
  number_->setEnabled(value.has_value());
}

}  // namespace fftscope::ui
