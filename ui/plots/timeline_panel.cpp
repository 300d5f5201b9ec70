#include "ui/plots/timeline_panel.hpp"

#include "core/report/series_wording.hpp"
#include "ui/look/controls.hpp"
#include "ui/look/theme.hpp"
#include "ui/plots/charts.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

QString stepText(const Timeline& timeline, std::size_t place) {
  const StepResult& step = timeline.steps[place];
  const std::string number = std::to_string(place + 1);
  QString text =
      QObject::tr("Showing %1 %2 of %3").arg(qs(timeline.noun), qs(number)).arg(timeline.steps.size());
  if (step.name != number)
    text += ", " + qs(step.name.substr(step.name.starts_with(number + ". ") ? number.size() + 2 : 0));
  text += ": " + qs(step_outcome(timeline, step));
  if (step.measure.difference > 0)
    text +=
        QObject::tr(", with a relative difference of %1").arg(qs(format_number(step.measure.difference, 2)));
  return text + ".";
}

}  // namespace

TimelinePanel::TimelinePanel(Workspace& workspace)
    : workspace_(workspace),
      model_(workspace.series()),
      step_(plainLabel("shownStep")),
      follow_(toolButton("followSeries", {}, tr("The first step that goes wrong, or else the newest"))),
      plot_(new Plot("timeline", {}, {})) {
  step_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

  plot_->setCursor(Qt::PointingHandCursor);
  auto* row = new QHBoxLayout;
  row->addWidget(step_, 1);
  row->addWidget(follow_);
  for (const int steps : {-1, 1}) {
    QToolButton* button = steps < 0 ? iconButton("previousStep", "chevron-left", tr("The step before (Left)"))
                                    : iconButton("nextStep", "chevron-right", tr("The next step (Right)"));
    button->setAutoRepeat(true);
    connect(button, &QToolButton::clicked, this, [this, steps] { model_.stepBy(steps); });
    row->addWidget(button);
  }
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(4, 0, 0, 0);
  column->setSpacing(0);
  column->addLayout(row);
  column->addWidget(plot_, 1);
  connect(follow_, &QToolButton::clicked, &model_, &SeriesModel::follow);
  connect(plot_, &Plot::mousePress, this, &TimelinePanel::choose);
  connect(plot_, &Plot::mouseMove, this, &TimelinePanel::choose);
  connect(&model_, &SeriesModel::timelineChanged, this, &TimelinePanel::redraw);
  connect(&model_, &SeriesModel::stepChanged, this, &TimelinePanel::markStep);
}

void TimelinePanel::redraw() {
  if (model_.timeline() == nullptr) return;
  drawTimeline(*plot_, *model_.timeline());
  cursor_ = new QCPItemStraightLine(plot_);
}

void TimelinePanel::markStep() {
  const Timeline* timeline = model_.timeline();

  if (timeline == nullptr) return;
  const std::size_t place = model_.shownStep();
  step_->setText(stepText(*timeline, place));
  follow_->setText(
      passes(timeline->deciding_step().verdict)
          ? (workspace_.state().series && workspace_.state().series->kind == Comparison::Kind::recordings
                 ? tr("Go to the deciding call")
                 : (workspace_.state().series ? tr("Go to the newest") : tr("Go to the last")))
          : tr("Go to the first that fails"));
  follow_->setVisible(!model_.follows());
  cursor_->setPen(QPen(palette().color(QPalette::Highlight), 2));
  cursor_->point1->setCoords(static_cast<double>(place + 1), 1);
  cursor_->point2->setCoords(static_cast<double>(place + 1), 2);
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

void TimelinePanel::choose(const QMouseEvent* event) {
  if (!event->buttons().testFlag(Qt::LeftButton) || !plot_->axisRect()->rect().contains(event->pos())) return;
  const auto last = static_cast<double>(model_.timeline()->steps.size() - 1);
  model_.showStep(static_cast<std::size_t>(
      std::clamp(std::round(plot_->xAxis->pixelToCoord(event->position().x())) - 1, 0.0, last)));
}

}  // namespace fftscope::ui
