#include "ui/plots/charts.hpp"

#include "core/report/timeline_chart.hpp"
#include "ui/look/theme.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

void wipe(Plot& plot) {
  plot.clearPlottables();
  plot.clearItems();
}

void addPoints(Plot& plot, const Curve& curve, const QColor& colour, const QString& title,
               QCPScatterStyle::ScatterShape shape) {
  if (curve.x.empty()) return;
  QCPGraph* graph = plot.addCurve(curve, colour, title);
  graph->setLineStyle(QCPGraph::lsNone);
  graph->setScatterStyle(
      {shape, QPen(colour, 1.5), Qt::NoBrush, shape == QCPScatterStyle::ssCross ? 8.0 : 5.0});
}

void addLimit(Plot& plot, const Curve& curve, const QString& title) {
  plot.addCurve(curve, verdictColour(Verdict::mismatch), title, Qt::DashLine);
}

/// At the top, beside `x`.
void addNote(Plot& plot, const QString& text, double x, Qt::Alignment side, const QColor& colour) {
  auto* label = new QCPItemText(&plot);
  label->setText(text);
  label->setColor(colour);
  label->setBrush(plot.palette().base());
  label->setLayer("legend");
  label->setFont(plot.xAxis->labelFont());
  label->setPositionAlignment(side | Qt::AlignTop);
  label->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
  label->position->setCoords(x, 0.02);
}

void showLegendBeside(Plot& plot) {
  plot.legend->setVisible(true);
  if (plot.plotLayout()->columnCount() > 1) return;
  plot.plotLayout()->addElement(0, 1, plot.legend);
  plot.plotLayout()->setColumnStretchFactor(1, 0.001);
  plot.legend->setFillOrder(QCPLegend::foRowsFirst);
  plot.legend->setWrap(5);
  plot.legend->setBrush(Qt::NoBrush);
}

void showLegendBelow(Plot& plot) {
  plot.legend->setVisible(true);
  if (plot.plotLayout()->rowCount() > 1) return;
  plot.plotLayout()->addElement(1, 0, plot.legend);
  plot.plotLayout()->setRowStretchFactor(1, 0.001);
  plot.legend->setFillOrder(QCPLegend::foColumnsFirst);
  plot.legend->setWrap(plot.width() < 400 ? 1 : 5);
  plot.legend->setBrush(Qt::NoBrush);
}

/// A failure without an error of its own is drawn above the limit, and an exact result well below it.
double plottedError(const SweepPoint& point) {
  const double limit = point.limit > 0 ? point.limit : 1e-5;
  if (!passes(*point.verdict)) return std::isfinite(point.error) ? std::max(point.error, 10 * limit) : 1;
  return std::max(point.error, limit / 1000);
}

}  // namespace

void drawTimeline(Plot& plot, const Timeline& timeline) {
  const TimelineChart chart(timeline);
  const auto count = static_cast<double>(timeline.steps.size());
  wipe(plot);
  Plot::makeLogarithmic(plot.yAxis);
  Plot::makeLinear(plot.xAxis, Plot::Ticks::whole);
  plot.yAxis->setLabel(qs(chart.value_title));
  for (std::size_t i = 0; i < chart.lines.size(); ++i) {
    const auto& [title, curve, isDotted] = chart.lines[i];
    QCPGraph* graph = plot.addCurve(curve, rowColour(static_cast<int>(i)), qs(title));
    if (isDotted) graph->setLineStyle(QCPGraph::lsNone);
    if (curve.x.size() <= 40 || isDotted) graph->setScatterStyle({QCPScatterStyle::ssDisc, 4});
  }
  for (const Curve& limit : chart.bounds)
    addLimit(plot, limit, &limit == chart.bounds.data() ? QObject::tr("What rounding explains") : "");
  for (const auto& [first, last] : chart.gaps) {
    auto* band = new QCPItemRect(&plot);
    QColor colour = verdictColour(Verdict::inconclusive);
    colour.setAlpha(50);
    band->setPen(colour);
    band->setBrush(colour);
    for (QCPItemPosition* corner : {band->topLeft, band->bottomRight})
      corner->setTypeY(QCPItemPosition::ptAxisRectRatio);
    band->topLeft->setCoords(first - 0.5, 0);
    band->bottomRight->setCoords(last + 0.5, 1);
  }
  if (chart.mark) {
    const auto& [step, title] = *chart.mark;
    const QColor colour = verdictColour(timeline.deciding_step().verdict);
    plot.addCurve({{step, step}, {chart.least / 10, chart.most * 10}}, colour);
    const bool isEarly = 4 * step < count;
    addNote(plot, isEarly ? " " + qs(title) : qs(title) + " ", step, isEarly ? Qt::AlignLeft : Qt::AlignRight,
            colour);
  }
  showLegendBeside(plot);
  plot.xAxis->setRange(0.5, count + 0.5);
  plot.yAxis->setRange(chart.least / 2, chart.most * 2);
  plot.replot(QCustomPlot::rpQueuedReplot);
}

void drawDrift(Plot& plot, const Comparison& comparison) {
  if (!comparison.timeline.steps.empty()) drawTimeline(plot, comparison.timeline);
}

void drawRepeats(Plot& plot, const Comparison& comparison) {
  wipe(plot);
  for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) Plot::makeLinear(axis, Plot::Ticks::whole);
  for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
    std::vector<double> wrong;
    for (const auto& [stage, values] : comparison.runs[run].stages) {
      wrong.resize(std::max<std::size_t>(wrong.size(), values.executions));
      for (const RepeatFailure& failure : values.repeat_failures) {
        if (failure.execution <= values.executions)
          wrong[failure.execution - 1] += static_cast<double>(failure.count);
      }
    }
    std::vector<double> executions(wrong.size());
    std::iota(executions.begin(), executions.end(), 1);
    if (wrong.size() > 1)
      addPoints(plot, {executions, wrong}, rowColour(static_cast<int>(run)), qs(comparison.names[run]),
                run % 2 == 0 ? QCPScatterStyle::ssCircle : QCPScatterStyle::ssCross);
  }
  showLegendBelow(plot);
  plot.yAxis->setRange(0, 1);
  plot.fit();
  Plot::widen(plot.xAxis, 1.1);
}

void drawSweep(Plot& plot, const Sweep& sweep) {
  wipe(plot);
  Plot::makeLogarithmic(plot.xAxis);
  Plot::makeLogarithmic(plot.yAxis);
  for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) axis->ticker()->setTickCount(7);
  std::array<Curve, 2> passing;
  Curve failing;
  Curve bounds;
  for (const SweepPoint& point : sweep.points) {
    if (!point.verdict) continue;
    Curve& curve =
        passes(*point.verdict) ? passing.at(static_cast<std::size_t>(*point.experiment.precision)) : failing;
    for (Curve* each : {&curve, &bounds}) each->x.push_back(static_cast<double>(element_count(point.sizes)));
    curve.y.push_back(plottedError(point));
    bounds.y.push_back(point.limit > 0 ? point.limit : NAN);
  }
  addPoints(plot, bounds, Qt::gray, QObject::tr("Rounding limit"), QCPScatterStyle::ssPlus);
  addPoints(plot, passing[0], rowColour(0), "float32", QCPScatterStyle::ssCircle);
  addPoints(plot, passing[1], rowColour(3), "float64", QCPScatterStyle::ssSquare);
  addPoints(plot, failing, verdictColour(Verdict::mismatch), QObject::tr("Failed"), QCPScatterStyle::ssCross);
  showLegendBelow(plot);
  plot.fit();
  Plot::widen(plot.xAxis, 1.06);
}

QPointF sweepPixel(const Plot& plot, const SweepPoint& point) {
  return {plot.xAxis->coordToPixel(static_cast<double>(element_count(point.sizes))),
          plot.yAxis->coordToPixel(plottedError(point))};
}

void drawBench(Plot& plot, const std::vector<BenchResult>& results) {
  wipe(plot);
  constexpr double floor = 1e-3;
  Plot::makeLogarithmic(plot.yAxis);
  auto names = QSharedPointer<QCPAxisTickerText>::create();
  names->addTicks({0, 1, 2, 3, 4}, {QObject::tr("plan"), QObject::tr("upload"), QObject::tr("execute"),
                                    QObject::tr("download"), QObject::tr("host to host")});
  plot.xAxis->setTicker(names);
  const double width = 0.8 / std::max<double>(1, results.size());
  for (int i = 0; i < std::ssize(results); ++i) {
    const Timings& time = results[i].timings;
    auto* bars = new QCPBars(plot.xAxis, plot.yAxis);
    bars->setName(qs(results[i].label));
    bars->setWidth(width);
    bars->setBaseValue(floor);
    bars->setPen(Qt::NoPen);
    bars->setBrush(rowColour(i));
    double position = (i + 0.5) * width - 0.4;
    // A bar's value is its height above the base.
    for (const double seconds : {time.plan, time.upload, time.execute, time.download, results[i].total})
      bars->addData(position++, std::max(0.0, 1e3 * seconds - floor));
  }
  showLegendBelow(plot);
  plot.fit();
  plot.xAxis->setRange(-0.5, 4.5);
  plot.yAxis->setRangeLower(floor);
}

}  // namespace fftscope::ui
