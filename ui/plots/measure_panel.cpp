#include "ui/plots/measure_panel.hpp"

#include "core/array/rearrange.hpp"
#include "core/view/measure/ring_correlation.hpp"
#include "ui/figure/rulers.hpp"
#include "ui/look/controls.hpp"
#include "ui/look/theme.hpp"
#include "ui/plots/plot.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// Empty if the region lies outside the picture.
Array regionOf(const Array& picture, const Rectangle& region) {
  Shape origin(picture.rank());
  Shape shape = picture.shape();
  const auto cut = [&](int axis, Index first, Index end) {
    origin[axis] = first;
    shape[axis] = std::max<Index>(0, std::min(end, shape[axis]) - first);
  };
  cut(picture.rank() - 1, region.left, region.right);
  if (picture.rank() > 1) cut(picture.rank() - 2, region.top, region.bottom);
  return element_count(shape) > 0 ? cropped(picture, origin, shape) : Array();
}

}  // namespace

MeasurePanel::MeasurePanel(Workspace& workspace)
    : workspace_(workspace), rings_(new Plot("rings", "", tr("ring correlation"))) {
  table_->setObjectName("measures");
  table_->setHorizontalHeaderLabels(
      {tr("Result"), "NRMSE", "SSIM", tr("PSNR, dB"), tr("Fit removed before measuring")});
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->setSelectionMode(QAbstractItemView::NoSelection);
  table_->setFocusPolicy(Qt::NoFocus);
  table_->setShowGrid(false);
  table_->setWordWrap(false);
  table_->setFrameShape(QFrame::NoFrame);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setMinimumSectionSize(0);
  table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 3);
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table_->horizontalHeader()->setStretchLastSection(true);
  table_->horizontalHeader()->setMinimumSectionSize(76);
  table_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
  auto* left = new QVBoxLayout;
  left->setSpacing(3);
  left->addLayout(choices());
  left->addWidget(table_);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(4, 0, 4, 0);
  row->addLayout(left, 5);
  row->addWidget(rings_, 2);

  pause_.setSingleShot(true);
  pause_.setInterval(80);
  const auto schedule = [this] {
    if (workspace_.measures() && !pause_.isActive()) pause_.start();
  };
  connect(&pause_, &QTimer::timeout, this, &MeasurePanel::measure);
  connect(extent_, &QComboBox::activated, this, schedule);
  connect(&workspace, &Workspace::sceneChanged, this, schedule);
  connect(&workspace, &Workspace::viewSettingsChanged, this, [this, schedule] {
    if (std::exchange(region_, workspace_.viewSettings().selection) == workspace_.viewSettings().selection)
      return;
    extent_->setCurrentIndex(static_cast<int>(region_ ? Extent::region : Extent::array));
    schedule();
  });
  connect(&workspace, &Workspace::situationChanged, this, &MeasurePanel::refreshChoices);
  connect(&workspace, &Workspace::sceneChanged, this, &MeasurePanel::refreshChoices);
  connect(&job_, &LatestJob::failed, &workspace.document(), &Document::reportFailure);
}

QLayout* MeasurePanel::choices() {
  auto* grid = new QHBoxLayout;
  reference_->setObjectName("reference");
  reference_->setToolTip(tr("The truth, which the others are measured against"));
  reference_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  reference_->setMinimumContentsLength(8);
  extent_->setObjectName("extent");
  extent_->addItems({tr("Whole array"), tr("This slice"), tr("Region")});
  extent_->setToolTip(tr("What is measured. Shift and drag on a picture for a region."));
  errors_->setObjectName("errorPicture");
  errors_->addItems({tr("|B − A|"), tr("|B| − |A|"), tr("Error spectrum"), tr("No error picture")});
  errors_->setToolTip(
      tr("The size of the difference, the difference of the magnitudes, or the spectrum of the difference"));
  grid->addWidget(new QLabel(tr("Against")));
  reference_->setAccessibleName(tr("Measured against"));
  extent_->setAccessibleName(tr("What is measured"));
  errors_->setAccessibleName(tr("Picture of the error"));
  grid->addWidget(reference_, 1);
  grid->addWidget(extent_);
  grid->addWidget(new QLabel(tr(" Fit")));
  const std::array parts{std::pair("fitScale", &FitChoice::scale), std::pair("fitPhase", &FitChoice::phase),
                         std::pair("fitShift", &FitChoice::shift)};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    fits_.at(i)->setObjectName(parts.at(i).first);
    fits_.at(i)->setFocusPolicy(Qt::TabFocus);
    grid->addWidget(fits_.at(i));
    connect(fits_.at(i), &QCheckBox::clicked, this, [this, part = parts.at(i).second](bool on) {
      workspace_.changeContent([&](Content& content) { content.fit.*part = on; });
    });
  }
  grid->addWidget(errors_);
  for (QComboBox* box : {reference_, extent_, errors_}) box->setFocusPolicy(Qt::TabFocus);
  connect(reference_, &QComboBox::activated, this, [this](int index) {
    workspace_.document().changeViewing([index](Viewing& viewing) { viewing.result = index; });
  });
  connect(errors_, &QComboBox::activated, this, [this](int index) {
    workspace_.changeContent(
        [index](Content& content) { content.errorPicture = static_cast<ErrorPicture>(index); });
  });
  return grid;
}

void MeasurePanel::refreshChoices() {
  if (!workspace_.measures()) return lines_.clear();
  const Viewing& viewing = workspace_.state().viewing;
  const Content& content = workspace_.content();
  const std::vector<Result> results = resultsOf(workspace_.state().request);
  if (!reference_->view()->isVisible()) {
    reference_->clear();
    for (const Result& result : results) reference_->addItem(qs(result.name));
    reference_->setCurrentIndex(static_cast<int>(viewing.result));
  }
  const bool isComplex =
      std::ranges::any_of(results, [](const Result& result) { return result.values.is_complex(); });
  QString heading = isComplex ? tr("Result (magnitude)") : tr("Result");
  if (const std::size_t all = workspace_.state().request.sides.size();
      results.size() == mostMeasured && all > mostMeasured)
    heading += tr(", the first %1 of %2").arg(mostMeasured).arg(all);
  table_->horizontalHeaderItem(0)->setText(heading);
  fits_[0]->setChecked(content.fit.scale);
  fits_[1]->setChecked(content.fit.phase);
  fits_[2]->setChecked(content.fit.shift);
  setObstacle(*fits_[1],
              viewing.data.is_complex() ? "" : tr("The reference is real, so there is no phase to fit."));
  errors_->setCurrentIndex(static_cast<int>(content.errorPicture));
}

MeasurePanel::Line MeasurePanel::measured(const Scene& scene, const MeasuredPair& pair, Extent extent,
                                          const std::optional<Rectangle>& region,
                                          const std::vector<Line>& earlier) {
  Line line{pair.name, pair.obstacle};
  if (!pair.obstacle.isEmpty()) return line;
  line.remark = qs(pair.fit.description());
  const Subject& slice = scene.columns[pair.column].subject;
  if (slice.a.rank() < 3) line.rings = ring_correlation(slice.a, slice.b);
  if (extent == Extent::array) {
    std::tie(line.aligned, line.truth) = std::pair(pair.fit.aligned.storage(), scene.viewing->data.storage());
    const auto known = std::ranges::find_if(
        earlier, [&](const Line& old) { return old.aligned == line.aligned && old.truth == line.truth; });
    line.similarity =
        known != earlier.end() ? known->similarity : similarity_of(scene.viewing->data, pair.fit.aligned);
  } else if (extent == Extent::slice) {
    line.similarity = similarity_of(slice.a, slice.b);
  } else if (const Array part = region ? regionOf(slice.a, *region) : Array(); !part.empty()) {
    line.similarity = similarity_of(part, regionOf(slice.b, *region));
  } else {
    line.remark = tr("Shift and drag on a picture to choose a region.");
  }
  return line;
}

void MeasurePanel::measure() {
  const ScenePtr& scene = workspace_.scene();
  if (scene->layout != Scene::Layout::sheet) return;
  table_->setEnabled(false);
  job_.follow([this, scene, extent = static_cast<Extent>(extent_->currentIndex()), region = region_,
               earlier = lines_](const LatestJob::Context& context) {
    std::vector<Line> lines;
    for (const MeasuredPair& pair : scene->pairs)
      lines.push_back(measured(*scene, pair, extent, region, earlier));
    context.deliver([this, lines, map = scene->tiles.front().map] { show(lines, map); });
  });
}

void MeasurePanel::show(const std::vector<Line>& lines, const PictureMap& map) {
  lines_ = lines;
  table_->setEnabled(true);
  table_->setRowCount(static_cast<int>(lines.size()));
  rings_->clearPlottables();
  // Rings are circles in cycles per sample, which have one physical frequency only if samples are square.
  const AxisLabel frequency = map.columns.label.transformed(1, Domain::frequency);
  const bool isPhysical = frequency.spacing && !map.columns.is_frequency && std::abs(map.aspect() - 1) < 1e-3;
  for (int row = 0; row < std::ssize(lines); ++row) {
    const Line& line = lines[row];
    const auto number = [&](double Similarity::*part) {
      return line.similarity && !std::isnan(*line.similarity.*part)
                 ? qs(format_number(*line.similarity.*part, 4))
                 : "–";
    };
    int column = 0;
    for (const QString& text : {line.name, number(&Similarity::nrmse), number(&Similarity::ssim),
                                number(&Similarity::psnr), line.remark}) {
      auto* item = new QTableWidgetItem(text);
      item->setToolTip(tooltip(text));
      if (column == 0) item->setData(Qt::DecorationRole, rowColour(row));
      table_->setItem(row, column++, item);
    }
    Curve curve{.y = line.rings};
    for (Index ring = 0; ring < std::ssize(line.rings); ++ring)
      curve.x.push_back(0.5 * ring / (std::ssize(line.rings) - 1) * (isPhysical ? *frequency.spacing : 1));
    rings_->addCurve(curve, rowColour(row));
  }
  rings_->xAxis->setLabel(isPhysical ? unitText(frequency) : tr("cycles per sample"));
  rings_->fit();
  rings_->yAxis->setRange(std::min(0.0, rings_->yAxis->range().lower), 1.05);
}

}  // namespace fftscope::ui
