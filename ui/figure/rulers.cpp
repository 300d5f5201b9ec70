#include "ui/figure/rulers.hpp"

#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr int tickLength = 3;

/// 1, 2 or 5 times a power of ten, and at least `least`.
Index roundStep(double least) {
  for (Index power = 1;; power *= 10) {
    for (const Index factor : {1, 2, 5}) {
      if (static_cast<double>(factor * power) >= least) return factor * power;
    }
  }
}

QString valueLabel(const Ramp& ramp, double position, double unit) {
  if (ramp.map == ColourMap::cyclic) return position == 0.5 ? "0" : (position == 0 ? "−π" : "π");
  const double value = ramp.value(position) * unit;
  const double span = std::abs(ramp.value(1) - ramp.value(0)) * unit;
  // Two digits, or as many as tell the ends of a narrow range apart.
  const int digits =
      std::abs(value) > 5 * span ? 4 : (std::abs(value) >= 100 && std::abs(value) < 1e5 ? 3 : 2);
  return qs(format_number(ramp.knee == 0 && std::abs(value) < 1e-4 * span ? 0 : value, digits));
}

void paintUprightScale(QPainter& painter, const QRect& column, Qt::Alignment side, const Ramp& ramp,
                       double unit) {
  painter.drawText(column, static_cast<int>(side | Qt::AlignTop), valueLabel(ramp, 1, unit));
  painter.drawText(column, static_cast<int>(side | Qt::AlignBottom), valueLabel(ramp, 0, unit));
  const int line = painter.fontMetrics().height();
  if (column.height() > 3 * line)
    painter.drawText(column, static_cast<int>(side | Qt::AlignVCenter), valueLabel(ramp, 0.5, unit));
  if (ramp.knee > 0 && column.height() > 6 * line)
    painter.drawText(column.translated(0, -column.height() / 4), static_cast<int>(side | Qt::AlignVCenter),
                     "log");
}

}  // namespace

void paintUpright(QPainter& painter, const QRect& area, const QString& text) {
  painter.save();
  painter.translate(area.left(), area.bottom());
  painter.rotate(-90);
  painter.drawText(QRect(0, 0, area.height(), area.width()), Qt::AlignCenter,
                   painter.fontMetrics().elidedText(text, Qt::ElideMiddle, area.height()));
  painter.restore();
}

void paintAxis(QPainter& painter, const QRect& picture, Qt::Orientation orientation,
               const AxisMapping& mapping, const Frame& frame, int axis) {
  const QFontMetrics font = painter.fontMetrics();
  const int line = font.height();
  const bool across = orientation == Qt::Horizontal;
  const int widest = font.horizontalAdvance(QString::number(-mapping.samples));
  const QString name = qs(frame.axis_name(axis));
  const int nameWidth = font.horizontalAdvance(name);
  if (across) {
    painter.drawText(QRect(picture.left(), picture.bottom() + tickLength, picture.width(), line),
                     Qt::AlignRight, name);
  } else {
    paintUpright(painter, {picture.left() - widest - line - 2, picture.top(), line, picture.height()}, name);
  }

  const Index step = roundStep((across ? widest + line : 2.5 * line) / mapping.scale);
  const Index origin = frame.origin(axis);
  const auto first = std::max<Index>(0, static_cast<Index>(mapping.sample(0)));
  for (Index sample = first + wrapped(origin - first, step); sample < mapping.samples; sample += step) {
    const auto at = static_cast<int>(mapping.pixel(sample + 0.5));
    if (at < 0) continue;
    if (at >= mapping.pixels) break;
    const QString label = QString::number(sample - origin);
    const int width = font.horizontalAdvance(label);
    if (across) {
      const int left = std::max(0, at - width / 2);
      painter.drawLine(picture.left() + at, picture.bottom() + 1, picture.left() + at,
                       picture.bottom() + tickLength);
      if (left + width + line / 3 < picture.width() - nameWidth)
        painter.drawText(picture.left() + left, picture.bottom() + tickLength + font.ascent(), label);
    } else {
      const int top = std::max(0, std::min(at - line / 2, picture.height() - line));
      painter.drawLine(picture.left() - tickLength, picture.top() + at, picture.left() - 1,
                       picture.top() + at);
      painter.drawText(picture.left() - width - tickLength - 2, picture.top() + top + font.ascent(), label);
    }
  }
}

void paintColourBar(QPainter& painter, const QRect& bar, const Ramp& ramp, double unit) {
  const Palette& colours = palette_of(ramp.map);
  const auto* bytes = reinterpret_cast<const uchar*>(colours.data());
  const int line = painter.fontMetrics().height();
  if (bar.height() > bar.width()) {
    painter.drawImage(bar, QImage(bytes, 1, colours.size(), QImage::Format_RGB32).mirrored());
    paintUprightScale(painter, {bar.right() + 4, bar.top(), 6 * line, bar.height()}, Qt::AlignLeft, ramp,
                      unit);
    return;
  }
  painter.drawImage(bar, QImage(bytes, colours.size(), 1, QImage::Format_RGB32).copy());
  const QRect labels(bar.left(), bar.bottom() + 1, bar.width(), line);
  const QString low = valueLabel(ramp, 0, unit);
  const QString high = valueLabel(ramp, 1, unit);
  const QString middle = ramp.knee > 0 ? "log" : valueLabel(ramp, 0.5, unit);
  const auto width = [&](const QString& text) { return painter.fontMetrics().horizontalAdvance(text); };
  painter.drawText(labels, Qt::AlignRight, high);
  if (width(low + " " + high) < bar.width()) painter.drawText(labels, Qt::AlignLeft, low);
  if (2 * std::max(width(low), width(high)) + width(middle) + line / 2 < bar.width())
    painter.drawText(labels, Qt::AlignHCenter, middle);
}

void paintValueAxis(QPainter& painter, const QRect& picture, const Ramp& ramp, double unit) {
  const int width = 6 * painter.fontMetrics().height();
  paintUprightScale(painter, {picture.left() - width - 4, picture.top(), width, picture.height()},
                    Qt::AlignRight, ramp, unit);
}

}  // namespace fftscope::ui
