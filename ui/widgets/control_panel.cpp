#include "ui/widgets/control_panel.hpp"

#include "ui/text.hpp"

namespace fftscope::ui {

ControlPanel::ControlPanel(Workspace& workspace, Finder& finder)
    : workspace_(workspace),
      axes_(new AxisPanel(workspace, finder)),
      form_(new ExperimentForm(workspace.document())),
      conventions_(new ConventionForm(workspace.document())),
      tools_(new KspaceTools(workspace)),
      scan_(new ScanTools(workspace)) {
  auto* experiment = new QVBoxLayout(experiment_);
  experiment->setContentsMargins(0, 0, 0, 0);
  experiment->addWidget(heading(tr("Experiment")));
  experiment->addWidget(form_);
  experiment->addWidget(conventions_);
  tabs_->setObjectName("toolTabs");
  tabs_->setFocusPolicy(Qt::TabFocus);
  tabs_->setExpanding(false);
  tabs_->addTab(tr("Edit k-space"));
  tabs_->addTab(tr("Scan"));
  auto* page = new QWidget;
  auto* column = new QVBoxLayout(page);
  column->setContentsMargins(8, 6, 6, 4);
  for (QWidget* part : std::initializer_list<QWidget*>{axes_, experiment_, tabs_, tools_, scan_})
    column->addWidget(part);
  column->addStretch();
  setWidget(page);
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
  setFocusPolicy(Qt::NoFocus);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumWidth(std::max(page->minimumSizeHint().width() + 12, 33 * fontMetrics().horizontalAdvance('8')));
  connect(tabs_, &QTabBar::currentChanged, this, &ControlPanel::refresh);
  connect(&workspace, &Workspace::situationChanged, this, &ControlPanel::refresh);
  connect(&workspace.document(), &Document::opened, this,
          [this] { tabs_->setCurrentIndex(workspace_.view().acquisition.is_ideal() ? 0 : 1); });
  refresh();
}

void ControlPanel::refresh() {
  const ArrayRequest& request = workspace_.state().request;
  const bool views = workspace_.views();
  const bool edits =
      views || (workspace_.judges() && !judgesFiles(request) && !request.operands.input.empty());
  axes_->setVisible(!workspace_.judges());
  experiment_->setVisible(workspace_.judges());
  tabs_->setVisible(edits);
  tabs_->setTabVisible(1, views);
  tools_->setVisible(edits && tabs_->currentIndex() == 0);
  scan_->setVisible(views && tabs_->currentIndex() == 1);
}

bool ControlPanel::nudge(int direction) {
  if (workspace_.measures()) return false;
  if (tools_->nudge(direction)) return true;
  return !workspace_.views() && form_->nudge(direction);
}

void ControlPanel::offer(const QString& option) {
  const QMap<QString, QString> renamed{{"--op", "operation"},
                                       {"--shift-input", "inputShift"},
                                       {"--shift-output", "outputShift"},
                                       {"--kernel-origin", "kernelOrigin"},
                                       {"--length", "size"}};
  conventions_->unfold();
  auto* control = experiment_->findChild<QWidget*>(renamed.value(option, option.mid(2)));
  if (control == nullptr) return;
  widget()->layout()->activate();
  ensureWidgetVisible(control);
  control->setFocus();
  if (auto* box = qobject_cast<QComboBox*>(control)) box->showPopup();
}

}  // namespace fftscope::ui
