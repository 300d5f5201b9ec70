#include "ui/widgets/status_line.hpp"

#include "core/report/wording.hpp"
#include "ui/look/controls.hpp"
#include "ui/model/readout.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// "gpu1: queued, 3 machines: ready".
QString linksText(const MachineList& machines) {
  std::map<LinkState, std::vector<std::string>> names;
  for (const auto& [name, entry] : machines.entries()) {
    if (entry.status) names[entry.status->state].push_back(name);
  }
  QStringList parts;
  for (const auto& [state, group] : names)
    parts << qs((group.size() > 2 ? counted(std::ssize(group), "machine") : listed(group)) + ": " +
                name_of(state));
  return parts.join(", ");
}

}  // namespace

StatusLine::StatusLine(Workspace& workspace, const MachineList& machines)
    : workspace_(workspace), readout_(plainLabel("readout")), timings_(plainLabel("timings")) {
  setSizeGripEnabled(false);
  setFont(fontOf(TextStyle::caption));
  setAutoFillBackground(true);
  setBackgroundRole(QPalette::AlternateBase);
  for (QLabel* label : {readout_, timings_}) label->setForegroundRole(QPalette::PlaceholderText);
  setContentsMargins(6, 0, 8, 0);
  readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  progress_->setRange(0, 0);
  progress_->setFixedSize(80, 10);
  cancel_->setObjectName("cancel");
  cancel_->setText(tr("Cancel"));
  cancel_->setFocusPolicy(Qt::NoFocus);
  cancel_->setFixedHeight(18);
  readout_->setMinimumHeight(cancel_->maximumHeight());
  addWidget(readout_, 1);
  auto* links = new QToolButton;
  links->setObjectName("links");
  links->setFocusPolicy(Qt::NoFocus);
  addPermanentWidget(links);
  links->hide();
  connect(links, &QToolButton::clicked, this, &StatusLine::machinesWanted);
  connect(&machines, &MachineList::changed, links, [links, &machines] {
    links->setText(linksText(machines));
    links->setVisible(!links->text().isEmpty());
  });
  addPermanentWidget(timings_);
  addPermanentWidget(progress_);
  addPermanentWidget(cancel_);
  connect(&workspace.document(), &Document::opened, this, &QStatusBar::clearMessage);
  connect(cancel_, &QToolButton::clicked, &workspace.document(), &Document::cancel);
  connect(&workspace, &Workspace::viewSettingsChanged, this, &StatusLine::refreshReadout);
  connect(&workspace, &Workspace::sceneChanged, this, &StatusLine::refreshReadout);
  connect(&workspace, &Workspace::busyChanged, this, &StatusLine::refreshProgress);
  connect(&workspace, &Workspace::told, this,
          [this](const QString& sentence) { showMessage(sentence, 5000); });
  refreshProgress();
}

void StatusLine::refreshReadout() {
  auto [parts, values] = readoutOf(*workspace_.scene(), workspace_.viewSettings(), 7);
  for (const auto& [name, value] : values) parts << name + " " + value;
  readout_->setText(parts.empty() ? tr("Wheel to zoom, drag to pan, double click to enlarge")
                                  : parts.join("     "));
}

void StatusLine::refreshProgress() {
  const Document& document = workspace_.document();
  progress_->setVisible(document.busy());
  cancel_->setVisible(document.busy());
  if (document.busy()) return timings_->setText(document.status());
  QStringList parts;
  for (const Run& run : document.judged() ? std::span(document.judged()->runs) : std::span<const Run>()) {
    if (run.timings.execute > 0 && parts.size() < 4)
      parts << qs(run.label).section(' ', 0, 0) + " " + qs(format_seconds(run.timings.execute));
  }
  timings_->setText(parts.join("     "));
}

}  // namespace fftscope::ui
