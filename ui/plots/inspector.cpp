#include "ui/plots/inspector.hpp"

#include "core/report/subjects.hpp"
#include "core/report/wording.hpp"
#include "ui/figure/error_histogram.hpp"
#include "ui/look/controls.hpp"
#include "ui/model/readout.hpp"
#include "ui/model/verdict_words.hpp"
#include "ui/plots/probe.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

class ErrorHistogramView : public QWidget {
 public:
  ErrorHistogramView() {
    named(this, "errors", tr("Histogram of the differences"));
    setToolTip(tr("How many elements differ by how much. Both axes are logarithmic."));
    setFixedHeight(122);
    setFont(fontOf(TextStyle::caption));
  }

  void setScene(ScenePtr scene) {
    scene_ = std::move(scene);
    update();
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    paintErrorHistogram(painter, rect(), *scene_, palette());
  }

 private:
  ScenePtr scene_ = std::make_shared<Scene>();
};

namespace {

QString tableRow(const QString& name, const std::string& value) {
  return "<tr><td>" + name.toHtmlEscaped() + "</td><td align=right>" + qs(value).toHtmlEscaped() +
         "</td></tr>";
}

QString metricsHtml(const Scene& scene) {
  const Difference& difference = scene.assessment->difference;
  QString rows = tableRow(QObject::tr("Peak value"), format_number(difference.peak())) +
                 tableRow(QObject::tr("Largest difference"), format_number(difference.error.peak));
  if (scene.limit && scene.limit->isOfRms) {
    const double count = scene.columns.front().subject.a.size();
    rows += tableRow(QObject::tr("Rms difference"), format_number(difference.error.l2 / std::sqrt(count))) +
            tableRow(QObject::tr("Limit of the rms"), format_number(scene.limit->value));
  } else if (scene.limit && std::isfinite(scene.limit->value)) {
    rows += tableRow(scene.limit->histogramLimit == scene.limit->value ? QObject::tr("Limit")
                                                                       : QObject::tr("Limit at the worst"),
                     format_number(scene.limit->value));
  }
  rows += tableRow(QObject::tr("Relative L2"), format_number(difference.relative_l2()));
  if (difference.one_sided > 0)
    rows += tableRow(QObject::tr("NaN or Inf (cyan)"), std::to_string(difference.one_sided));
  const StageResult* result = scene.comparison->result_of(scene.stage);
  const auto [a, b] = shown_runs(*scene.comparison);
  for (const std::size_t run : {a, b}) {
    if (result == nullptr || !scene.comparison->has_reference() || scene.comparison->steps ||
        run >= result->sides.size() || !result->sides[run].assessment)
      continue;
    rows += tableRow(QObject::tr("L2 error of %1").arg(run == a ? "A" : "B"),
                     format_number(result->sides[run].assessment->difference.relative_l2(), 2));
  }
  const QString reason =
      scene.comparison->steps
          ? QObject::tr("Each side is judged on its own input, so their distance has no limit.")
          : QObject::tr("The verdict does not rest on this difference as it stands.");
  return "<table width=100%>" + rows + "</table>" + (scene.limit ? "" : "<p>" + reason + "</p>");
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
  for (const std::string& note : comparison.notes)
    html += "<p>" + inWindowWords(note).toHtmlEscaped() + "</p>";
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
      heading_(plainLabel("inspected")),
      difference_(choiceBox("difference", tr("Kind of difference"),
                            {tr("Signed difference"), tr("Absolute difference"), tr("Relative difference"),
                             tr("In units of the limit"), "|B| − |A|"})),
      errors_(new ErrorHistogramView),
      cursor_(plainLabel("underCursor")),
      probe_(new Probe(workspace)) {
  heading_->setFont(fontOf(TextStyle::strong));
  heading_->setWordWrap(true);
  difference_->setToolTip(tr(
      "How the pictures show the difference (D). In units of the limit, only what exceeds it has colour."));
  metrics_->setObjectName("metrics");
  for (QLabel* table : {metrics_, cursor_}) {
    table->setTextFormat(Qt::RichText);
    table->setFont(fontOf(TextStyle::caption));
    table->setWordWrap(true);
    table->setAlignment(Qt::AlignTop);
  }
  cursor_->setFixedHeight(4 * cursor_->fontMetrics().lineSpacing() + 12);
  for (QTextBrowser* text : {named(runs_, "runs", tr("Runs")), named(header_, "header", tr("Header"))}) {
    text->setFrameShape(QFrame::NoFrame);
    text->setFont(fontOf(TextStyle::caption));
    text->setFocusPolicy(Qt::NoFocus);
  }
  tabs_->setDocumentMode(true);
  tabs_->setFocusPolicy(Qt::TabFocus);
  tabs_->setMinimumHeight(190);
  tabs_->addTab(probe_, tr("Profile"));
  tabs_->addTab(probe_->contrastPlot(), tr("Values"));
  tabs_->addTab(header_, tr("Header"));
  tabs_->addTab(runs_, tr("Runs"));

  auto* compared = bare<QVBoxLayout>(compared_);
  for (QWidget* part : std::initializer_list<QWidget*>{heading_, errors_, metrics_, difference_})
    compared->addWidget(part);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 2, 10, 4);
  column->addWidget(compared_);
  column->addSpacing(4);
  column->addWidget(heading(tr("Under the cursor")));
  column->addWidget(cursor_);
  column->addWidget(tabs_, 1);

  connect(difference_, &QComboBox::activated, this, [this](int index) {
    workspace_.changeContent(
        [index](Content& content) { content.options.difference = static_cast<DifferenceMode>(index); });
  });
  connect(&workspace, &Workspace::sceneChanged, this, &Inspector::refresh);
  connect(&workspace, &Workspace::viewSettingsChanged, this, &Inspector::refreshCursor);
  connect(&workspace.document(), &Document::stateChanged, this,
          [this] { metrics_->setEnabled(!workspace_.document().stale()); });
}

void Inspector::refreshCursor() {
  if (!isVisible()) return;
  QString rows;
  for (const auto& [name, value] : readoutOf(*workspace_.scene(), workspace_.viewSettings(), 4).values)
    rows += tableRow(name, value.toStdString());
  cursor_->setText(rows.isEmpty() ? tr("Point at a picture to read its values.")
                                  : "<table width=100%>" + rows + "</table>");
}

bool Inspector::busy() const { return probe_->busy(); }

void Inspector::refresh() {
  const Scene& scene = *workspace_.scene();
  compared_->setVisible(scene.comparison != nullptr);
  difference_->setCurrentIndex(static_cast<int>(workspace_.content().options.difference));
  refreshCursor();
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
  heading_->setText(stagesOf(comparison).size() > 1
                        ? tr("Difference at the %1").arg(withSpaces(name_of(scene.stage)))
                        : tr("Difference"));
  errors_->setScene(workspace_.scene());
  runs_->setHtml(runsHtml(comparison));
}

}  // namespace fftscope::ui
