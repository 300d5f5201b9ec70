#include "ui/widgets/stage_strip.hpp"

#include <QBoxLayout>
#include <set>

#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace fftscope::ui {
namespace {

constexpr auto stageTitles = name_list("Input", "Spectrum", "Kernel", "Product", "Edited", "Output");

QToolButton* stripButton(const QString& name, const QString& text, const QString& hint) {
  QToolButton* button = toolButton(name, text, hint, true);
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::NoFocus);
  return button;
}

}  // namespace

StageStrip::StageStrip(Workspace& workspace)
    : workspace_(workspace),
      origins_(stripButton("origins", tr("Say how they were made…"),
                           tr("With the input, each side is judged against a reference"))),
      explore_(stripButton("explore", tr("k-space view"), tr("k-space beside its image (K)"))),
      permuted_(stripButton("rawOrder", tr("Raw order"), tr("As the GPUs store it, one after the other"))) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->setSpacing(2);
  for (const std::string_view name : Names<Stage>::values) {
    const auto stage = from_name<Stage>(name);
    row->addWidget(buttons_[stage] = stripButton("stage:" + qs(name), "", tr("Show this stage ([ and ])")));
    connect(buttons_[stage], &QToolButton::clicked, this, [this, stage] { workspace_.selectStage(stage); });
  }
  origins_->setCheckable(false);
  origins_->setAutoRaise(false);

  row->addWidget(origins_);
  connect(origins_, &QToolButton::clicked, this, &StageStrip::controlsWanted);
  row->addStretch();
  execution_->setObjectName("execution");
  execution_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  difference_->setObjectName("difference");
  difference_->addItems({tr("Signed difference"), tr("Absolute difference"), tr("Relative difference"),
                         tr("In rounding limits"), tr("|B| − |A|")});
  difference_->setToolTip(
      tr("How the difference is shown (D). In units of the rounding limit, anything under 1 is harmless."));
  for (QWidget* widget : std::initializer_list<QWidget*>{permuted_, execution_, difference_, explore_}) {
    widget->setFocusPolicy(Qt::NoFocus);
    row->addWidget(widget);
  }

  connect(explore_, &QToolButton::clicked, this, [this](bool on) {
    workspace_.changeContent(
        [on](Content& content) { content.arrangement = on ? Arrangement::explore : Arrangement::compare; });
  });
  connect(permuted_, &QToolButton::clicked, this,
          [this](bool on) { workspace_.changeContent([on](Content& content) { content.permuted = on; }); });
  connect(execution_, &QComboBox::activated, this, [this] {
    workspace_.changeContent(
        [this](Content& content) { content.execution = execution_->currentData().toInt(); });
  });
  connect(difference_, &QComboBox::activated, this, [this](int index) {
    workspace_.changeContent(
        [index](Content& content) { content.options.difference = static_cast<DifferenceMode>(index); });
  });
  connect(&workspace, &Workspace::sceneChanged, this, &StageStrip::refresh);
  connect(&workspace, &Workspace::situationChanged, this, &StageStrip::refresh);
  connect(&workspace, &Workspace::contentChanged, this, &StageStrip::refresh);
  connect(&workspace.document(), &Document::stateChanged, this, &StageStrip::refresh);
  refresh();
}

void StageStrip::refresh() {
  setVisible(workspace_.judges());
  if (!workspace_.judges()) return;
  const Document& document = workspace_.document();
  // Another step than the deciding one has stages and verdicts of its own.
  const ComparisonPtr& shown = document.shown();
  const bool showsStep = shown && shown->steps && shown->progress == Comparison::Progress::diagnosed;
  const Comparison* comparison = document.judged() && !showsStep ? document.judged().get() : shown.get();
  const std::vector<Stage> stages = comparison != nullptr ? stagesOf(*comparison) : std::vector<Stage>();
  const Content& content = workspace_.content();
  const bool hasProblem = comparison != nullptr && comparison->computed() != nullptr;
  const bool explores = content.arrangement == Arrangement::explore && hasProblem;
  for (const auto& [stage, button] : buttons_) {
    const StageResult* result = comparison != nullptr && !document.stale() && comparison->obstacle.empty()
                                    ? comparison->result_of(stage)
                                    : nullptr;
    const bool isFirstWrong = result != nullptr && comparison->first_mismatch() == stage;
    button->setVisible(stages.size() > 1 && std::ranges::count(stages, stage) > 0);
    button->setText(qs(stageTitles.at(static_cast<std::size_t>(stage))) + " " +
                    (result != nullptr ? verdictSymbol(result->verdict()) : "·") +
                    (stage != Stage::output ? " →" : ""));
    button->setChecked(!explores && stage == workspace_.scene()->stage);
    QPalette colours;
    if (result != nullptr && !passes(result->verdict()))
      colours.setColor(QPalette::ButtonText, verdictColour(result->verdict()));
    button->setPalette(colours);
    QFont weight;
    weight.setBold(isFirstWrong);
    button->setFont(weight);
  }
  origins_->setVisible(document.judged() && document.judged()->operands.input.empty());
  explore_->setVisible(hasProblem);
  explore_->setChecked(explores);
  difference_->setVisible(!explores && !stages.empty());
  difference_->setCurrentIndex(static_cast<int>(content.options.difference));
  permuted_->setChecked(content.permuted);
  refreshExecutions();
}

void StageStrip::refreshExecutions() {
  const Scene& scene = *workspace_.scene();
  std::set<int> executions{1};
  bool hasPermuted = false;
  for (const Run& run : scene.comparison ? std::span(scene.comparison->runs) : std::span<const Run>()) {
    if (!run.stages.contains(scene.stage)) continue;
    hasPermuted |= !run.stages.at(scene.stage).permuted.empty();
    for (const RepeatFailure& failure : run.stages.at(scene.stage).repeat_failures) {
      if (!failure.values.empty()) executions.insert(failure.execution);
    }
  }
  permuted_->setVisible(hasPermuted);
  execution_->setVisible(executions.size() > 1);
  execution_->clear();
  for (const int execution : executions) execution_->addItem(tr("Execution %1").arg(execution), execution);
  execution_->setCurrentIndex(execution_->findData(scene.execution));
}

}  // namespace fftscope::ui
