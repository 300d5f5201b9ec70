#include "ui/figure/error_histogram.hpp"

#include "ui/look/flat_style.hpp"
#include "ui/look/theme.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

void paintErrorHistogram(QPainter& painter, const QRect& area, const Scene& scene, const QPalette& palette) {
  const int line = painter.fontMetrics().height();
  const QRectF plot = area.adjusted(0, 0, 0, -line - 2);
  paintPlate(painter, plot, palette.color(QPalette::Base), palette.color(QPalette::Mid), 4);
  painter.setPen(palette.color(QPalette::PlaceholderText));
  if (!scene.assessment) return;
  const ErrorHistogram& histogram = scene.limit ? scene.limit->histogram : scene.assessment->histogram;
  const std::vector<Index>& counts = histogram.counts();
  if (counts.empty()) return painter.drawText(plot, Qt::AlignCenter, QObject::tr("No finite values differ"));

  // Positions are in decades from the limit. The smallest errors are a long thin tail that says nothing.
  const bool hasLimit = scene.limit && std::isnormal(scene.limit->histogramLimit);
  const auto decadeOf = [&, unit = hasLimit ? scene.limit->histogramLimit : 1](Index bin) {
    return std::log10(histogram.edge(bin) / unit);
  };
  const double largest = decadeOf(std::ssize(counts));
  const double anchor = hasLimit ? 0 : largest;
  const double low = std::max(std::min(decadeOf(0), anchor - 2), std::min(largest, anchor) - 4);
  const double high = std::max(largest + 0.3, anchor + (hasLimit ? 1 : 0));
  const auto xOf = [&](double decade) {
    return plot.left() + 3 + (plot.width() - 6) * (std::max(decade, low) - low) / (high - low);
  };
  const double tallest = std::log(2.0 * std::ranges::max(counts));
  const bool exceeds = hasLimit && scene.assessment->exceeds_bounds();
  for (Index bin = 0; bin < std::ssize(counts); ++bin) {
    if (counts[bin] == 0) continue;
    const double top = plot.bottom() - 1 - (plot.height() - line - 4) * std::log(2.0 * counts[bin]) / tallest;
    // The limit can cut a bin in two.
    const double cut = exceeds ? std::clamp(0.0, decadeOf(bin), decadeOf(bin + 1)) : decadeOf(bin + 1);
    const auto fill = [&](double from, double to, const QColor& colour) {
      painter.fillRect(
          QRectF(QPointF(std::round(xOf(from)), top), QPointF(std::round(xOf(to)), plot.bottom() - 1)),
          colour);
    };
    fill(decadeOf(bin), cut, rowColour(2));
    fill(cut, decadeOf(bin + 1), faultColour);
  }

  const int every = static_cast<int>((high - low) * 3.2 * line / plot.width()) + 1;
  for (auto decade = static_cast<int>(std::ceil(low / every)) * every; decade < high; decade += every) {
    const QString number = qs(format_number(std::pow(10.0, decade))) + (hasLimit ? "×" : "");
    const QRectF place =
        painter.boundingRect(QRectF(xOf(decade), plot.bottom() + 2, 0, line), Qt::AlignCenter, number);
    if (place.left() >= plot.left() && place.right() <= plot.right())
      painter.drawText(place, Qt::AlignCenter, number);
  }
  if (!hasLimit) return;
  painter.setPen(QPen(palette.color(QPalette::WindowText), 1, Qt::DashLine));
  painter.drawLine(QLineF(xOf(0), plot.top() + 2, xOf(0), plot.bottom()));
  const bool isLeft = xOf(0) > plot.center().x();
  painter.drawText(isLeft ? QRectF(plot.topLeft(), QPointF(xOf(0) - 4, plot.bottom()))
                          : QRectF(QPointF(xOf(0) + 4, plot.top()), plot.bottomRight()),
                   Qt::AlignTop | (isLeft ? Qt::AlignRight : Qt::AlignLeft),
                   scene.limit->isOfRms ? QObject::tr("rms limit") : QObject::tr("limit"));
}

}  // namespace fftscope::ui
