#include "ui/plots/inspector.hpp"

#include "core/report/subjects.hpp"
#include "core/report/wording.hpp"
#include "ui/plots/charts.hpp"
#include "ui/plots/probe.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

QString tableRow(const QString& name, const std::string& value) {
  return "<tr><td>" + name.toHtmlEscaped() + "</td><td align=right>" + qs(value).toHtmlEscaped() +
         "</td></tr>";
}

QString metricsHtml(const Scene& scene) {
  const Assessment& assessment = *scene.assessment;
  const Difference& difference = assessment.difference;
  QString rows = tableRow(QObject::tr("Shape"), format_shape(scene.columns.front().subject.a.shape())) +
                 tableRow(QObject::tr("Peak"), format_number(difference.peak())) +
                 tableRow(QObject::tr("Largest difference"), format_number(difference.error.peak)) +
                 tableRow(QObject::tr("Rounding limit"), format_number(assessment.worst_limit)) +
                 tableRow(QObject::tr("Relative L2"), format_number(difference.relative_l2()));
  if (difference.one_sided > 0)
    rows += tableRow(QObject::tr("NaN or Inf (cyan)"), std::to_string(difference.one_sided));
  const StageResult* result = scene.comparison->result_of(scene.stage);
  const auto [a, b] = shown_runs(*scene.comparison);
  for (const std::size_t run : {a, b}) {
    if (result == nullptr || !scene.comparison->has_reference() || run >= result->sides.size() ||
        !result->sides[run].assessment)
      continue;
    rows += tableRow(QObject::tr("%1 against the reference").arg(run == a ? "A" : "B"),
                     format_number(result->sides[run].assessment->difference.relative_l2(), 2));
  }
  return "<table width=100%>" + rows + "</table>";
}

QString runsHtml(const Comparison& comparison) {
  QString html;
  for (const std::string& line : group_lines(comparison)) html += "<p>" + qs(line).toHtmlEscaped() + "</p>";
  for (const Run& run : comparison.runs) {
    html += "<p><b>" + qs(run.title()).toHtmlEscaped() + "</b></p><table width=100%>" +
            tableRow(QObject::tr("source"), run.engine);
    if (run.origin != Run::Origin::file) {
      html += tableRow(QObject::tr("plan"), format_seconds(run.timings.plan)) +
              tableRow(QObject::tr("upload"), format_seconds(run.timings.upload)) +
              tableRow(QObject::tr("execute"), format_seconds(run.timings.execute)) +
              tableRow(QObject::tr("download"), format_seconds(run.timings.download));
    }
    for (const auto& [key, value] : run.provenance) html += tableRow(qs(key), value);
    html += "</table>";
  }
  for (const std::string& note : comparison.notes) html += "<p>" + qs(note).toHtmlEscaped() + "</p>";
  return html;
}

QString headerHtml(const Array& array) {
  const ArrayMetadata& metadata = array.metadata();
  const auto entry = [](const std::string& key, const std::string& value) {
    return "<b>" + qs(key).toHtmlEscaped() + "</b> " + qs(value).toHtmlEscaped() + "<br>";
  };
  QString html = entry("shape", format_shape(array.shape())) +
                 entry("type", metadata.stored_as.empty() ? array.type().name() : metadata.stored_as);
  for (const AxisLabel& label : metadata.labels) {
    if (label.spacing)
      html += entry(label.name + " spacing", format_number(*label.spacing, 6) + " " + label.unit);
  }
  for (const auto& [key, value] : metadata.header ? *metadata.header : FileHeader())
    html += entry(key, value);
  return html;
}

}  // namespace

Inspector::Inspector(Workspace& workspace)
    : workspace_(workspace),
      heading_(heading(tr("Metrics"))),
      errors_(new Plot("errors", tr("size of the difference"), tr("elements"))),
      probe_(new Probe(workspace)) {
  metrics_->setObjectName("metrics");
  metrics_->setTextFormat(Qt::RichText);
  metrics_->setWordWrap(true);
  runs_->setObjectName("runs");
  header_->setObjectName("header");
  for (QTextBrowser* text : {runs_, header_}) {
    text->setFrameShape(QFrame::NoFrame);
    text->setFocusPolicy(Qt::NoFocus);
  }
  tabs_->setDocumentMode(true);
  tabs_->setFocusPolicy(Qt::TabFocus);
  tabs_->addTab(probe_, tr("Profile"));
  tabs_->addTab(probe_->contrastPlot(), tr("Histogram"));
  tabs_->addTab(header_, tr("Header"));
  tabs_->addTab(runs_, tr("Runs"));
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(4, 6, 8, 4);
  column->addWidget(heading_);
  column->addWidget(metrics_);
  column->addWidget(errors_, 2);
  column->addWidget(tabs_, 3);
  connect(&workspace, &Workspace::sceneChanged, this, &Inspector::refresh);
  connect(&workspace.document(), &Document::stateChanged, this,
          [this] { metrics_->setEnabled(!workspace_.document().stale()); });
  drawErrors(*errors_, {});
}

bool Inspector::busy() const { return probe_->busy(); }

void Inspector::refresh() {
  const Scene& scene = *workspace_.scene();
  for (QWidget* widget : std::initializer_list<QWidget*>{heading_, metrics_, errors_})
    widget->setVisible(scene.comparison != nullptr);
  tabs_->setTabVisible(tabs_->indexOf(runs_), scene.comparison != nullptr);
  tabs_->setTabVisible(tabs_->indexOf(header_), !scene.comparison);
  if (scene.comparison) return refreshComparison(scene);
  if (const Array& array = scene.viewing->data; described_.lock() != array.storage()) {
    described_ = array.storage();
    header_->setHtml(headerHtml(array));
  }
}

void Inspector::refreshComparison(const Scene& scene) {
  const Comparison& comparison = *scene.comparison;
  // While a slider moves, the last figures stay, greyed.
  if (comparison.progress == Comparison::Progress::running && workspace_.document().judged()) return;
  metrics_->setText(scene.assessment ? metricsHtml(scene)
                                     : tr("This view has no pair of results to measure."));
  drawErrors(*errors_, scene.assessment);
  runs_->setHtml(runsHtml(comparison));
}

}  // namespace fftscope::ui
