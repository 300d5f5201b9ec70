#include "ui/widgets/stage_strip.hpp"

#include <QBoxLayout>
#include <set>

#include "ui/look/controls.hpp"
#include "ui/look/theme.hpp"
#include "ui/model/thumbnail.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr auto stageTitles = name_list("Input", "k-space", "Kernel", "Product", "Edited", "Output");

}  // namespace

StageStrip::StageStrip(Workspace& workspace)
    : workspace_(workspace),
      permuted_(
          toolButton("rawOrder", tr("Raw order"), tr("As the GPUs store it, one after the other"), true)),
      execution_(named(new QComboBox, "execution", tr("Execution"))) {
  auto* row = bare<QHBoxLayout>(this, 2);
  for (const std::string_view name : Names<Stage>::values) {
    const auto stage = from_name<Stage>(name);
    auto* button = buttons_[stage] =
        new ThumbnailButton("stage:" + qs(name), qs(stageTitles.at(static_cast<std::size_t>(stage))));
    button->setToolTip(stage == Stage::spectrum ? tr("Show the input's k-space") : tr("Show this stage"));
    row->addWidget(button);
    connect(button, &ThumbnailButton::clicked, this, [this, stage] { workspace_.selectStage(stage); });
  }
  execution_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  execution_->setFocusPolicy(Qt::TabFocus);
  row->addWidget(permuted_);
  row->addWidget(execution_);
  row->addStretch();

  connect(permuted_, &QToolButton::clicked, this,
          [this](bool on) { workspace_.changeContent([on](Content& content) { content.permuted = on; }); });
  connect(execution_, &QComboBox::activated, this, [this] {
    workspace_.changeContent(
        [this](Content& content) { content.execution = execution_->currentData().toInt(); });
  });
  for (const auto signal :
       {&Workspace::sceneChanged, &Workspace::situationChanged, &Workspace::contentChanged})
    connect(&workspace, signal, this, &StageStrip::refresh);
  connect(&workspace.document(), &Document::stateChanged, this, &StageStrip::refresh);
  connect(&workspace.document(), &Document::shownChanged, this, &StageStrip::drawThumbnails);
  refresh();
}

void StageStrip::drawThumbnails() {
  const ComparisonPtr& comparison = workspace_.document().shown();
  if (!comparison || comparison->progress == Comparison::Progress::running ||
      stagesOf(*comparison).size() < 2)
    return;
  drawing_.start([this, comparison](const LatestJob::Context& context) {
    for (const auto& [stage, own] : comparison->runs.front().stages)
      context.deliver([this, which = stage, picture = thumbnailOf(own.values)] {
        buttons_.at(which)->setPicture(picture);
      });
  });
}

void StageStrip::refresh() {
  const Document& document = workspace_.document();
  // Another step than the deciding one has stages and verdicts of its own.
  const ComparisonPtr& shown = document.shown();
  const bool showsStep = shown && shown->steps && shown->progress == Comparison::Progress::diagnosed;
  const Comparison* comparison = document.judged() && !showsStep ? document.judged().get() : shown.get();
  const std::vector<Stage> stages =
      comparison != nullptr && workspace_.judges() ? stagesOf(*comparison) : std::vector<Stage>();
  const Content& content = workspace_.content();
  const bool hasProblem = comparison != nullptr && comparison->computed() != nullptr;
  const bool explores = content.arrangement == Arrangement::explore && hasProblem;
  for (const auto& [stage, button] : buttons_) {
    const StageResult* result = comparison != nullptr && !document.stale() && comparison->obstacle.empty()
                                    ? comparison->result_of(stage)
                                    : nullptr;
    button->setVisible(stages.size() > 1 && std::ranges::count(stages, stage) > 0);
    button->setVerdict(result != nullptr ? std::optional(result->verdict()) : std::nullopt);
    button->setChecked(!explores && stage == workspace_.scene()->stage);
  }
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
