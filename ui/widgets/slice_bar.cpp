#include "ui/widgets/slice_bar.hpp"

#include <QBoxLayout>
#include <QPainter>
#include <QSlider>
#include <QStyle>

#include "ui/look/controls.hpp"
#include "ui/look/theme.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

class MarkedSlider : public QSlider {
 public:
  MarkedSlider() : QSlider(Qt::Horizontal) {}

  void setMark(std::optional<int> position, const QColor& colour) {
    mark_ = position;
    colour_ = colour;
    setToolTip(position ? tr("The mark is at the slice with the worst difference. PgUp and PgDn step.")
                        : tr("PgUp and PgDn step."));
    update();
  }

 protected:
  void paintEvent(QPaintEvent* event) override {
    QSlider::paintEvent(event);
    if (!mark_) return;
    const int handle = style()->pixelMetric(QStyle::PM_SliderLength);
    QPainter(this).fillRect(
        QStyle::sliderPositionFromValue(0, maximum(), *mark_, width() - handle) + handle / 2 - 1, 0, 3,
        height(), colour_);
  }

 private:
  std::optional<int> mark_;
  QColor colour_;
};

SliceBar::SliceBar(Workspace& workspace) : workspace_(workspace) {
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(8, 0, 8, 2);
  for (int axis = 0; axis < max_rank; ++axis) {
    const Control& control =
        controls_.emplace_back(Control{plainLabel(QString("sliceLabel%1").arg(axis)), new MarkedSlider});
    named(control.slider, QString("slice%1").arg(axis), tr("Position along axis %1").arg(axis));
    control.slider->setFocusPolicy(Qt::NoFocus);
    control.slider->setPageStep(1);
    row->addWidget(control.label);
    row->addWidget(control.slider, 1);
    connect(control.slider, &QSlider::valueChanged, this,
            [this, axis](int position) { workspace_.selectSlice(axis, position); });
  }
  named(combine_, "combine", tr("Combine the colours or the coils"));
  combine_->setFocusPolicy(Qt::NoFocus);
  row->addWidget(combine_);
  connect(combine_, &QCheckBox::clicked, this, [this](bool on) {
    workspace_.changeContent([on](Content& content) { content.options.combine = on; });
  });
  connect(&workspace, &Workspace::sceneChanged, this, &SliceBar::refresh);
  refresh();
}

void SliceBar::setSuppressed(bool suppressed) {
  if (std::exchange(isSuppressed_, suppressed) != suppressed) refresh();
}

void SliceBar::refresh() {
  const Scene& scene = *workspace_.scene();
  const Axes axes =
      scene.columns.empty() || !scene.comparison ? Axes() : scene.columns.front().frame.slice_axes();
  // A colour picture needs no slider until its channels are asked for.
  const bool isOneColourPicture = axes.size() == 1 && scene.columns.front().component == Component::colour;
  setVisible(!axes.empty() && !isOneColourPicture && !isSuppressed_);
  if (isHidden()) return;
  const Column& column = scene.columns.front();
  const int combinable = combinable_axis(scene.columns.back().subject.a);
  const bool combines = workspace_.content().options.combine;
  for (int axis = 0; axis < max_rank; ++axis) {
    const auto [label, slider] = controls_[axis];
    const bool used = std::ranges::count(axes, axis) > 0;
    label->setVisible(used);
    slider->setVisible(used);
    if (!used) continue;
    const Index length = column.frame.shape()[axis];
    const QString name = qs(column.frame.axis_name(axis));
    QString position = QString::number(column.slice[axis] - column.frame.origin(axis));
    if (column.frame.role(axis) == AxisRole::colour && column.slice[axis] < 3)
      position = std::array{tr("red"), tr("green"), tr("blue")}.at(column.slice[axis]);
    label->setText(combines && axis == combinable ? tr("%1: all").arg(name) : name + " = " + position);
    label->setMinimumWidth(fontMetrics().horizontalAdvance(name + " = -" + QString::number(length)));
    const QSignalBlocker quiet(slider);
    slider->setRange(0, static_cast<int>(std::min<Index>(length - 1, INT_MAX)));
    if (!slider->isSliderDown()) slider->setValue(static_cast<int>(column.slice[axis]));
    slider->setMark(scene.worst ? std::optional(static_cast<int>((*scene.worst)[axis])) : std::nullopt,
                    scene.assessment && scene.assessment->exceeds_bounds() ? faultColour : rowColour(2));
  }
  combine_->setVisible(combinable >= 0);
  combine_->setChecked(combines);
  if (combinable >= 0)
    combine_->setText(scene.columns.back().frame.role(combinable) == AxisRole::coil
                          ? tr("Root sum of squares (C)")
                          : tr("In colour (C)"));
}

}  // namespace fftscope::ui
