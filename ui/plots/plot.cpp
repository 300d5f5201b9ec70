#include "ui/plots/plot.hpp"

#include "ui/look/theme.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

template <class Ticker>
class ShortTicker : public Ticker {
 public:
  explicit ShortTicker(Plot::Ticks ticks) : ticks_(ticks) {}

 protected:
  double getTickStep(const QCPRange& range) override {
    const double step = Ticker::getTickStep(range);
    return ticks_ == Plot::Ticks::whole ? std::max(1.0, std::floor(step)) : step;
  }

  QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
    return qs(format_number(tick, 4));
  }

 private:
  Plot::Ticks ticks_;
};

}  // namespace

Plot::Plot(const QString& name, const QString& xLabel, const QString& yLabel) {
  setObjectName(name);
  setFocusPolicy(Qt::NoFocus);
  // Until it is laid out it would draw itself at 640×480, unseen, while the first picture waits.
  setViewport({0, 0, 1, 1});
  setMinimumHeight(80);
  setPlottingHint(QCP::phFastPolylines);  // On a dense screen a line is wide, and its joins are slow to draw.
  xAxis->setLabel(xLabel);
  yAxis->setLabel(yLabel);
  axisRect()->setMinimumMargins({0, 6, 12, 0});
  for (QCPAxis* axis : {xAxis, yAxis}) {
    makeLinear(axis);
    axis->setNumberFormat("g");
    axis->setSubTicks(false);
    axis->setLabelPadding(1);
    axis->setTickLabelPadding(2);
    axis->setPadding(1);
  }
  restyle();
}

void Plot::makeLinear(QCPAxis* axis, Ticks ticks) {
  axis->setScaleType(QCPAxis::stLinear);
  axis->setTicker(QSharedPointer<ShortTicker<QCPAxisTicker>>::create(ticks));
  axis->ticker()->setTickCount(3);
}

void Plot::makeLogarithmic(QCPAxis* axis) {
  // QCustomPlot would keep to the negative side of the earlier range, and fit none of the data.
  if (axis->range().lower <= 0) axis->setRange(1, 10);
  axis->setScaleType(QCPAxis::stLogarithmic);
  axis->setTicker(QSharedPointer<ShortTicker<QCPAxisTickerLog>>::create(Ticks::any));
  axis->ticker()->setTickCount(3);
}

void Plot::widen(QCPAxis* axis, double factor) {
  const QCPRange range = axis->range();
  const bool isLinear = axis->scaleType() == QCPAxis::stLinear;
  axis->scaleRange(factor, isLinear ? range.center() : std::sqrt(range.lower) * std::sqrt(range.upper));
}

QCPGraph* Plot::addCurve(const Curve& curve, const QColor& colour, const QString& title, Qt::PenStyle style) {
  QCPGraph* graph = addGraph();
  graph->setData({curve.x.begin(), curve.x.end()}, {curve.y.begin(), curve.y.end()});
  // QCustomPlot draws a width of exactly 1 as one device pixel, which is faint on a dense screen.
  graph->setPen(QPen(colour, devicePixelRatioF() > 1 ? 1.1 : 1, style));
  graph->setName(title);
  if (title.isEmpty()) graph->removeFromLegend();
  return graph;
}

void Plot::fit() {
  rescaleAxes();
  widen(yAxis, 1.15);
  replot(rpQueuedReplot);
}

void Plot::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) restyle();
  QCustomPlot::changeEvent(event);
}

void Plot::restyle() {
  const QColor ink = palette().color(QPalette::PlaceholderText);
  const QFont small = fontOf(TextStyle::caption);
  setBackground(palette().alternateBase());
  axisRect()->setBackground(palette().base());
  for (QCPAxis* axis : {xAxis, yAxis}) {
    axis->setBasePen(palette().color(QPalette::Mid));
    axis->setTickPen(palette().color(QPalette::Mid));
    axis->grid()->setPen(QPen(palette().color(QPalette::Mid), 0, Qt::DotLine));
    axis->grid()->setZeroLinePen(Qt::NoPen);
    axis->setTickLabelColor(ink);
    axis->setLabelColor(ink);
    axis->setTickLabelFont(small);
    axis->setLabelFont(small);
  }
  legend->setBrush(palette().base());
  legend->setBorderPen(Qt::NoPen);
  legend->setTextColor(ink);
  legend->setFont(small);
  legend->setRowSpacing(-2);
  replot(rpQueuedReplot);
}

}  // namespace fftscope::ui
