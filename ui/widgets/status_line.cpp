#include "ui/widgets/status_line.hpp"

#include "core/analysis/wording.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

QString readoutOf(const Scene& scene, const Look& look) {
  if (scene.tiles.empty()) return {};
  if (!look.cursor)
    return QObject::tr(
        "Wheel to zoom, drag to pan, right drag for contrast, double click to enlarge, ? for all keys");
  const Column& column = scene.columns[look.activeTile(scene).column];
  const Frame& frame = column.frame;
  if (look.cursor->row >= frame.height() || look.cursor->column >= frame.width()) return {};
  const Shape position = frame.position(column.slice, look.cursor->row, look.cursor->column);
  QStringList parts;
  for (const int axis : {frame.column_axis(), frame.row_axis()}) {
    if (axis >= 0)
      parts << QString("%1 %2").arg(qs(frame.axis_name(axis))).arg(position[axis] - frame.origin(axis));
  }
  const Subject& subject = column.subject;
  const Frame::Element element = frame.element_at(position);
  parts << (element.mirrored ? QObject::tr("mirrors ") : "") +
               qs(format_position(unravel(element.flat, subject.a.shape())));
  const Complex a = frame.value_at(subject.a, position);
  parts << (subject.has_difference() ? "A " : "") + qs(format_complex(a, 7));
  if (subject.has_difference()) {
    const Complex b = frame.value_at(subject.b, position);
    parts << "B " + qs(format_complex(b, 7)) << "|B − A| " + qs(format_number(modulus(b - a)));
  }
  return parts.join("     ");
}

}  // namespace

StatusLine::StatusLine(Workspace& workspace)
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
  addPermanentWidget(timings_);
  addPermanentWidget(progress_);
  addPermanentWidget(cancel_);
  connect(cancel_, &QToolButton::clicked, &workspace.document(), &Document::cancel);
  connect(&workspace, &Workspace::lookChanged, this, &StatusLine::refreshReadout);
  connect(&workspace, &Workspace::sceneChanged, this, &StatusLine::refreshReadout);
  connect(&workspace, &Workspace::busyChanged, this, &StatusLine::refreshProgress);
  refreshProgress();
}

void StatusLine::refreshReadout() { readout_->setText(readoutOf(*workspace_.scene(), workspace_.look())); }

void StatusLine::refreshProgress() {
  const Document& document = workspace_.document();
  progress_->setVisible(document.busy());
  cancel_->setVisible(document.busy());
  if (document.busy()) return timings_->setText(document.status());
  QStringList parts;
  for (const Run& run : document.judged() ? std::span(document.judged()->runs) : std::span<const Run>()) {
    if (run.timings.execute > 0 && parts.size() < 2)
      parts << qs(run.label).section(' ', 0, 0) + " " + qs(format_seconds(run.timings.execute));
  }
  timings_->setText(parts.join("     "));
}

}  // namespace fftscope::ui
