#include "ui/plots/contrast_plot.hpp"

#include "ui/look/theme.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

ContrastPlot::ContrastPlot(Workspace& workspace)
    : Plot("contrast", tr("value (drag the bars)"), tr("samples")), workspace_(workspace) {
  makeLogarithmic(yAxis);
  xAxis->setRange(-0.04, 1.04);
  axisRect()->setMinimumMargins({0, 6, 20, 0});
  setCursor(Qt::SizeHorCursor);
  for (QCPItemStraightLine* handle : handles_) handle->setPen(QPen(palette().color(QPalette::Highlight), 4));
  connect(&workspace, &Workspace::viewSettingsChanged, this, &ContrastPlot::placeHandles);
  placeHandles();
}

Contrast ContrastPlot::contrast() const {
  const Scene& scene = *workspace_.scene();
  return scene.tiles.empty()
             ? Contrast()
             : workspace_.viewSettings().contrastOf(scene, workspace_.viewSettings().activeTile(scene));
}

void ContrastPlot::setHistograms(const std::vector<Curve>& histograms, const Ramp& automatic, double unit) {
  constexpr double floor = 0.5;
  clearPlottables();
  for (int side = 0; side < std::ssize(histograms); ++side) {
    Curve curve = histograms[side];
    for (double& count : curve.y) count = std::max(count, floor);
    QColor colour = rowColour(side);
    QCPGraph* graph = addCurve(curve, colour);
    graph->setLineStyle(QCPGraph::lsStepCenter);
    colour.setAlpha(70);
    graph->setBrush(colour);
  }
  auto values = QSharedPointer<QCPAxisTickerText>::create();
  for (const double position : {0.0, 0.5, 1.0})
    values->addTick(position, qs(format_number(automatic.value(position) * unit, 2)));
  xAxis->setTicker(values);
  yAxis->rescale();
  yAxis->setRange(floor, 2 * yAxis->range().upper);
  placeHandles();
  replot(rpQueuedReplot);
}

void ContrastPlot::placeHandles() {
  const std::array ends{contrast().low, contrast().high};
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const double x = std::clamp(ends.at(i), -0.02, 1.02);
    if (handles_.at(i)->point1->key() == x && handles_.at(i)->point2->key() == x) continue;
    handles_.at(i)->point1->setCoords(x, 1);
    handles_.at(i)->point2->setCoords(x, 2);
    if (isVisible()) replot(rpQueuedReplot);
  }
}

void ContrastPlot::mousePressEvent(QMouseEvent* event) {
  dragsHigh_ = xAxis->pixelToCoord(event->position().x()) > (contrast().low + contrast().high) / 2;
  mouseMoveEvent(event);
}

void ContrastPlot::mouseMoveEvent(QMouseEvent* event) {
  const Scene& scene = *workspace_.scene();
  if (!event->buttons().testFlag(Qt::LeftButton) || scene.tiles.empty()) return;
  const double position = std::clamp(xAxis->pixelToCoord(event->position().x()), 0.0, 1.0);
  workspace_.changeViewSettings([&](ViewSettings& viewSettings) {
    const Tile& tile = viewSettings.activeTile(scene);
    Contrast& range = viewSettings.contrasts[scene.scaleKey(tile)];
    if (scene.scale(tile).map == ColourMap::diverging) {
      const double reach = std::max(0.005, std::abs(position - 0.5));
      range = {0.5 - reach, 0.5 + reach, range.logarithmic};
    } else {
      (dragsHigh_ ? range.high : range.low) =
          dragsHigh_ ? std::max(position, range.low + 0.01) : std::min(position, range.high - 0.01);
    }
  });
}

}  // namespace fftscope::ui
