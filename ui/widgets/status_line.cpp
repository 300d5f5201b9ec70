#include "ui/widgets/status_line.hpp"

#include "core/report/wording.hpp"
#include "ui/figure/rulers.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// "x 12 (4.8 mm)".
QString coordinateOf(const PictureAxis& axis, Index sample) {
  QString text = QString("%1 %2").arg(qs(axis.label.name)).arg(axis.number(sample));
  if (!axis.label.spacing || axis.label.unit.empty()) return text;
  return QString("%1 (%2 %3)")
      .arg(text, qs(format_number(*axis.label.spacing * axis.number(sample), 4)), unitText(axis.label));
}

QString readoutOf(const Scene& scene, const ViewSettings& viewSettings) {
  if (scene.tiles.empty()) return {};
  if (!viewSettings.cursor)
    return QObject::tr(
        "Wheel to zoom, drag to pan, right drag for contrast, double click to enlarge, ? for all keys");
  const Tile& tile = viewSettings.activeTile(scene);
  const PictureMap& map = tile.map;
  const Column& column = scene.columns[tile.column];
  const Frame& frame = column.frame;
  if (viewSettings.cursor->row >= frame.height() || viewSettings.cursor->column >= frame.width()) return {};
  const auto inData = map.position_at(viewSettings.cursor->row, viewSettings.cursor->column);
  if (!inData) return {};
  const Shape position = frame.position(column.slice, viewSettings.cursor->row, viewSettings.cursor->column);
  QStringList parts{coordinateOf(map.columns, viewSettings.cursor->column)};
  if (map.rows.axis >= 0) parts << coordinateOf(map.rows, viewSettings.cursor->row);
  if (map.montage.axis >= 0)
    parts << coordinateOf(map.montage, map.montage.position((*inData)[map.montage.axis]));
  const Subject& subject = column.subject;
  const Frame::Element element = frame.element_at(position);
  if (scene.comparison)
    parts << (element.mirrored ? QObject::tr("mirrors ") : "") +
                 qs(format_position(unravel(element.flat, subject.a.shape())));
  const Complex a = frame.value_at(subject.a, position);
  if (column.component == Component::colour && !scene.comparison) {
    for (const Plane& channel : column.a)
      parts << qs(format_number(
          channel.at(viewSettings.cursor->row, viewSettings.cursor->column) * column.values.unit, 7));
  } else {
    parts << (subject.has_difference() ? "A " : "") + qs(format_complex(a, 7));
  }
  if (subject.a.is_complex() && !subject.has_difference())
    parts << QObject::tr("magnitude %1").arg(qs(format_number(modulus(a), 5)))
          << QObject::tr("phase %1 rad").arg(qs(format_number(std::arg(a), 3)));
  if (subject.has_difference()) {
    const Complex b = frame.value_at(subject.b, position);
    parts << "B " + qs(format_complex(b, 7)) << "|B − A| " + qs(format_number(modulus(b - a)));
  }
  return parts.join("     ");
}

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
  setContentsMargins(6, 0, 8, 0);
  readout_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  progress_->setRange(0, 0);
  progress_->setFixedSize(80, 10);
  cancel_->setObjectName("cancel");
  cancel_->setText(tr("Cancel"));
  cancel_->setFocusPolicy(Qt::NoFocus);
  readout_->setMinimumHeight(cancel_->sizeHint().height());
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
  readout_->setText(readoutOf(*workspace_.scene(), workspace_.viewSettings()));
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
