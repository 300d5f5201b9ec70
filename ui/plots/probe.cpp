#include "ui/plots/probe.hpp"

#include "ui/look/controls.hpp"
#include "ui/look/theme.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

enum class ProfileKind { row, column, radial };

struct Measurements {
  std::vector<Curve> profiles;
  std::vector<Curve> histograms;
  /// Of each profile, if there are two.
  QStringList names;
  QStringList region;
  QString xLabel;
  QString yLabel;
  Ramp automatic;
  double unit = 1;
};

Curve profileOf(const Plane& plane, const PictureMap& map, ProfileKind kind, const Cursor& cursor,
                double unit) {
  Curve curve = kind == ProfileKind::radial
                    ? radial_profile(plane)
                    : (kind == ProfileKind::row ? row_profile(plane, cursor.row)
                                                : column_profile(plane, cursor.column));
  if (kind != ProfileKind::radial && map.montage.axis < 0) {
    for (double& x : curve.x)
      x = static_cast<double>(
          (kind == ProfileKind::row ? map.columns : map.rows).number(static_cast<Index>(x)));
  }
  for (double& y : curve.y) y = std::isfinite(y) ? y * unit : NAN;
  return curve;
}

Measurements measured(const Scene& scene, const ViewSettings& viewSettings, ProfileKind kind) {
  const Tile& tile = viewSettings.activeTile(scene);
  const Column& column = scene.columns[tile.column];
  const Frame& frame = column.frame;
  if (frame.is_vector() && kind == ProfileKind::column) kind = ProfileKind::row;
  Measurements result{
      .automatic = scene.scale(tile).ramp({.logarithmic = viewSettings.contrastOf(scene, tile).logarithmic}),
      .unit = scene.scale(tile).unit};
  result.xLabel = kind == ProfileKind::radial
                      ? QObject::tr("distance from the middle")
                      : qs((kind == ProfileKind::row ? tile.map.columns : tile.map.rows).label.name);
  result.yLabel = qs(lower_case(column.component == Component::colour
                                    ? "red"
                                    : (column.component == Component::complex ? "magnitude" : column.title)));
  if (tile.row == Row::difference) result.yLabel = qs(column.difference_title);
  // A logarithmic axis has no room for a sign.
  if (result.automatic.knee > 0 && result.automatic.low < 0) result.yLabel = "|" + result.yLabel + "|";
  for (const Row row : {Row::a, Row::b, Row::difference}) {
    const Panel& panel = scene.panel({tile.column, row});
    if (panel.empty() || (row == Row::difference) != (tile.row == Row::difference)) continue;
    const Plane& plane = panel.front();
    const QString name = column.b.empty() || row == Row::difference ? "" : (row == Row::a ? "A" : "B");
    result.profiles.push_back(
        profileOf(plane, tile.map, kind,
                  viewSettings.cursor.value_or(Cursor{frame.height() / 2, frame.width() / 2}), result.unit));
    result.names << name;
    if (result.automatic.knee > 0) {
      for (double& y : result.profiles.back().y) y = y == 0 ? NAN : std::abs(y);
    }
    result.histograms.push_back(value_histogram(plane, result.automatic));
    if (!viewSettings.selection) continue;
    const RegionStatistics region = region_statistics(plane, *viewSettings.selection);
    const auto number = [&](double value) { return qs(format_number(value * result.unit)); };
    if (result.region.empty()) result.region << QObject::tr("In %1 samples:").arg(region.count);
    result.region << QObject::tr("%1 mean %2 ± %3, from %4 to %5")
                         .arg(name, number(region.mean), number(region.deviation), number(region.least),
                              number(region.greatest))
                         .trimmed();
  }
  return result;
}

}  // namespace

Probe::Probe(Workspace& workspace)
    : workspace_(workspace),
      kind_(choiceBox("profileKind", tr("Kind of profile"),
                      {tr("Row at the cursor"), tr("Column at the cursor"), tr("Radial mean")})),
      region_(plainLabel("region")),
      contrast_(new ContrastPlot(workspace)) {
  profile_->legend->setFillOrder(QCPLegend::foColumnsFirst);
  profile_->legend->setIconSize(14, 8);
  profile_->legend->setMargins({3, 0, 3, 0});
  profile_->axisRect()->insetLayout()->setMargins({2, 2, 2, 2});
  region_->setFont(fontOf(TextStyle::caption));
  region_->setWordWrap(true);
  region_->setForegroundRole(QPalette::PlaceholderText);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 4, 0, 0);
  column->addWidget(kind_);
  column->addWidget(profile_, 1);
  column->addWidget(region_);
  column->addStretch();
  profile_->setMaximumHeight(22 * fontMetrics().height());

  // The panels come first: while they move, the plots follow a few times a second.
  pause_.setSingleShot(true);
  pause_.setInterval(120);
  const auto schedule = [this] {
    if (!pause_.isActive()) pause_.start();
  };
  connect(&pause_, &QTimer::timeout, this, &Probe::measure);
  connect(kind_, &QComboBox::activated, this, schedule);
  connect(&workspace, &Workspace::sceneChanged, this, schedule);
  connect(&workspace, &Workspace::viewSettingsChanged, this, schedule);
}

void Probe::showEvent(QShowEvent* /*event*/) { pause_.start(); }

void Probe::measure() {
  if (workspace_.scene()->tiles.empty() || !parentWidget()->isVisible()) return;
  job_.follow([this, scene = workspace_.scene(), viewSettings = workspace_.viewSettings(),
               kind = kind_->currentIndex()](const LatestJob::Context& context) {
    context.deliver([this, result = measured(*scene, viewSettings, static_cast<ProfileKind>(kind))] {
      profile_->clearPlottables();
      for (int side = 0; side < std::ssize(result.profiles); ++side)
        profile_->addCurve(result.profiles[side], rowColour(side), result.names[side],
                           side == 1 ? Qt::DashLine : Qt::SolidLine);
      profile_->legend->setVisible(result.profiles.size() > 1);
      result.automatic.knee > 0 ? Plot::makeLogarithmic(profile_->yAxis) : Plot::makeLinear(profile_->yAxis);
      profile_->xAxis->setLabel(result.xLabel);
      profile_->yAxis->setLabel(result.yLabel);
      profile_->fit();
      contrast_->setHistograms(result.histograms, result.automatic, result.unit);
      region_->setText(result.region.empty() ? tr("Shift and drag to measure a region.")
                                             : result.region.join('\n'));
    });
  });
}

}  // namespace fftscope::ui
