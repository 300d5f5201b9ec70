#include "ui/widgets/mode_bar.hpp"

#include <QBoxLayout>

#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace fftscope::ui {

ModeBar::ModeBar(Workspace& workspace)
    : workspace_(workspace),
      buttons_{
          {WindowMode::view, toolButton("viewMode", tr("View"), tr("Look at the data (Ctrl+1)"), true)},
          {WindowMode::compare, toolButton("compareMode", tr("Compare"),
                                           tr("Judge or measure it against other results (Ctrl+2)"), true)},
          {WindowMode::experiment,
           toolButton("experimentMode", tr("Experiment"),
                      tr("Transform or convolve it on the GPU and the CPU (Ctrl+3)"), true)}} {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 0, 0, 0);
  row->setSpacing(0);
  for (const auto& [mode, button] : buttons_) {
    row->addWidget(button);
    connect(button, &QToolButton::clicked, this, [this, wanted = mode] { choose(wanted); });
  }
  connect(&workspace, &Workspace::situationChanged, this, &ModeBar::refresh);
  refresh();
}

void ModeBar::choose(WindowMode mode) {
  refresh();
  if (!buttons_[mode]->isEnabled()) return Q_EMIT workspace_.told(buttons_[mode]->toolTip());
  if (mode == WindowMode::compare && !hasComparison(workspace_.state())) return Q_EMIT resultsWanted();
  workspace_.switchMode(mode);
}

void ModeBar::refresh() {
  const DocumentState& state = workspace_.state();
  for (const auto& [mode, button] : buttons_) {
    button->setChecked(mode == state.mode);
    setObstacle(*button, state.viewing.data.empty() && mode != state.mode
                             ? tr("There are no values to show: open a file.")
                             : "");
  }
}

CompareSwitch::CompareSwitch(Workspace& workspace)
    : workspace_(workspace),
      verdict_(toolButton("showVerdict", "",
                          tr("For results that should be equal: is the difference rounding, or a bug?"),
                          true)),
      measures_(toolButton(
          "showMeasures", tr("Measures"),
          tr("For results that are meant to differ: NRMSE, SSIM and PSNR against a reference"), true)) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(4, 0, 8, 0);
  row->setSpacing(0);
  for (QToolButton* button : {verdict_, measures_}) {
    row->addWidget(button);
    connect(button, &QToolButton::clicked, this, [this, button] {
      workspace_.changeContent([&](Content& content) {
        content.arrangement = button == measures_ ? Arrangement::measure : Arrangement::compare;
        content.components.clear();
      });
      refresh();
    });
  }
  connect(&workspace, &Workspace::situationChanged, this, &CompareSwitch::refresh);
  connect(&workspace.document(), &Document::stateChanged, this, &CompareSwitch::refresh);
}

void CompareSwitch::refresh() {
  const Document& document = workspace_.document();
  const bool agree = document.judged() && !document.stale() && !document.state().series &&
                     passes(document.judged()->verdict());
  verdict_->setText(agree ? tr("Verdict %1").arg(verdictSymbol(document.judged()->verdict()))
                          : tr("Verdict"));
  verdict_->setChecked(!workspace_.measures());
  measures_->setChecked(workspace_.measures());
  setObstacle(*measures_,
              resultsOf(document.request()).size() > 1 ? "" : tr("Measures need two results from files."));
}

}  // namespace fftscope::ui
