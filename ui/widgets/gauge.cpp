#include "ui/widgets/gauge.hpp"

#include <QPainter>

#include "ui/look/flat_style.hpp"
#include "ui/look/theme.hpp"

namespace fftscope::ui {

Gauge::Gauge() {
  setObjectName("gauge");
  setFixedSize(150, 42);
  setFont(fontOf(TextStyle::caption));
  setToolTip(tr("The error in the test that decided, as a share of the most that rounding can explain"));
}

void Gauge::setReading(const std::optional<GaugeReading>& reading, const QColor& colour) {
  reading_ = reading;
  colour_ = colour;
  setAccessibleName(reading ? (shareOfLimit(reading->ratio) + " " + reading->place).trimmed() : "");
  update();
}

void Gauge::paintEvent(QPaintEvent* /*event*/) {
  if (!reading_) return;
  constexpr double mark = 0.7;
  constexpr double decadesBeyond = 6;
  const double ratio = reading_->ratio;
  const double share = ratio <= 1
                           ? mark * ratio
                           : std::lerp(mark + 0.03, 1.0, std::min(1.0, std::log10(ratio) / decadesBeyond));
  QPainter painter(this);
  const QRectF track(0, 18, width(), 6);
  paintPlate(painter, track, translucent(palette().color(QPalette::Text), 38), {}, 3);
  paintPlate(painter, {track.topLeft(), QSizeF(std::max(4.0, share * width()), track.height())}, colour_, {},
             3);
  painter.fillRect(QRectF(std::round(mark * width()), track.top() - 3, 2, 12), palette().text());
  painter.drawText(rect(), Qt::AlignTop, shareOfLimit(ratio));
  painter.setPen(palette().color(QPalette::PlaceholderText));
  painter.drawText(rect(), Qt::AlignBottom,
                   fontMetrics().elidedText(reading_->place, Qt::ElideMiddle, width()));
}

}  // namespace fftscope::ui
