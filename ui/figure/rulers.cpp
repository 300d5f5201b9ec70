#include "ui/figure/rulers.hpp"

#include <fmt/format.h>

#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr int tickLength = 3;

bool isPhysical(const PictureAxis& axis, Ticks ticks) {
  return ticks == Ticks::physical && axis.label.spacing;
}

QString valueLabel(const Ramp& ramp, double position, double unit) {
  if (ramp.map == ColourMap::cyclic) return position == 0.5 ? "0" : (position == 0 ? "−π" : "π");
  if (ramp.map == ColourMap::limit && position == limit_position) return QObject::tr("limit");
  if (ramp.map == ColourMap::limit && position == 1) return qs(format_number(ramp.value(1), 1)) + "×";
  const double value = ramp.value(position) * unit;
  const double span = std::abs(ramp.value(1) - ramp.value(0)) * unit;
  // Two digits, or as many as tell the ends of a narrow range apart.
  const int digits =
      std::abs(value) > 5 * span ? 4 : (std::abs(value) >= 100 && std::abs(value) < 1e5 ? 3 : 2);
  if (digits == 4 && std::abs(value) < 0.01) return qs(fmt::format("{:.3e}", value)).replace("e-0", "e-");
  return qs(format_number(ramp.knee == 0 && std::abs(value) < 1e-4 * span ? 0 : value, digits));
}

bool saysLog(const Ramp& ramp) { return ramp.knee > 0 && ramp.map != ColourMap::limit; }

void paintUprightScale(QPainter& painter, const QRect& column, Qt::Alignment side, const Ramp& ramp,
                       double unit) {
  painter.drawText(column, static_cast<int>(side | Qt::AlignTop), valueLabel(ramp, 1, unit));
  painter.drawText(column, static_cast<int>(side | Qt::AlignBottom), valueLabel(ramp, 0, unit));
  const int line = painter.fontMetrics().height();
  if (column.height() > 3 * line)
    painter.drawText(column, static_cast<int>(side | Qt::AlignVCenter), valueLabel(ramp, 0.5, unit));
  if (saysLog(ramp) && column.height() > 6 * line)
    painter.drawText(column.translated(0, -column.height() / 4), static_cast<int>(side | Qt::AlignVCenter),
                     "log");
}

/// Draws text that reads upwards, in the middle of `area`.
void paintUpright(QPainter& painter, const QRect& area, const QString& text) {
  painter.save();
  painter.translate(area.left(), area.bottom());
  painter.rotate(-90);
  painter.drawText(QRect(0, 0, area.height(), area.width()), Qt::AlignCenter,
                   painter.fontMetrics().elidedText(text, Qt::ElideMiddle, area.height()));
  painter.restore();
}

}  // namespace

QString unitText(const AxisLabel& label) {
  return label.unit.starts_with("1/") ? QObject::tr("cycles") + qs(label.unit).mid(1) : qs(label.unit);
}

double roundStep(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

int widestTick(const QFontMetrics& font, const PictureAxis& axis, Ticks ticks) {
  if (!isPhysical(axis, ticks)) return font.horizontalAdvance(QString::number(-axis.length));
  const double tenth = roundStep(*axis.label.spacing * axis.length / 20);
  return font.horizontalAdvance(qs(format_number(-11 * tenth, 4)) + (tenth < 1 ? "" : "8"));
}

void paintAxis(QPainter& painter, const QRect& picture, Qt::Orientation orientation,
               const AxisMapping& mapping, const PictureAxis& axis, Ticks ticks) {
  const QFontMetrics font = painter.fontMetrics();
  const int line = font.height();
  const bool across = orientation == Qt::Horizontal;
  const int widest = widestTick(font, axis, ticks);
  const double spacing = isPhysical(axis, ticks) ? *axis.label.spacing : 1;
  QString name = qs(axis.label.name);
  if (isPhysical(axis, ticks) && !axis.label.unit.empty()) name += " (" + unitText(axis.label) + ")";
  const int nameWidth = font.horizontalAdvance(name);
  if (across) {
    painter.drawText(QRect(picture.left(), picture.bottom() + tickLength, picture.width(), line),
                     Qt::AlignRight, name);
  } else {
    const int height = std::max(picture.height(), nameWidth + 2);
    paintUpright(painter,
                 {picture.left() - widest - line - 2, picture.center().y() - height / 2, line, height}, name);
  }

  const double step =
      roundStep(std::max(1.0, (across ? widest + line : 2.5 * line) / mapping.scale) * spacing);
  // It is its own inverse.
  const auto unflipped = [&](double sample) { return axis.flipped ? axis.length - sample : sample; };
  const auto valueAt = [&](double pixel) {
    return (unflipped(std::clamp<double>(mapping.sample(pixel), 0, axis.length)) - 0.5 - axis.origin) *
           spacing;
  };
  const auto [least, greatest] = std::minmax({valueAt(0), valueAt(mapping.pixels)});
  for (auto tick = static_cast<Index>(std::ceil(least / step)); tick * step < greatest; ++tick) {
    const auto at = static_cast<int>(mapping.pixel(unflipped(tick * step / spacing + axis.origin + 0.5)));
    const QString label = isPhysical(axis, ticks) ? qs(format_number(tick * step, 5))
                                                  : QString::number(std::llround(tick * step));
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
  const Palette& colours = palette_of(ramp.map == ColourMap::hue ? ColourMap::grey : ramp.map);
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
  const QString middle = saysLog(ramp) ? "log" : valueLabel(ramp, 0.5, unit);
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
