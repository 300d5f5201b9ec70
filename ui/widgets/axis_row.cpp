#include "ui/widgets/axis_row.hpp"

#include <QMenu>
#include <QStandardItemModel>

#include "ui/look/controls.hpp"
#include "ui/model/view_actions.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

AxisRow::AxisRow(Workspace& workspace, int axis, QGridLayout& grid)
    : QObject(&grid),
      workspace_(workspace),
      axis_(axis),
      name_(toolButton(QString("axisName%1").arg(axis), "",
                       tr("Its name and length. Click to say what it counts."))),
      fourier_(toolButton(QString("fourier%1").arg(axis), tr("FFT"), tr("Fourier transform along this axis"),
                          true)),
      flip_(toolButton(QString("flip%1").arg(axis), "⇄", tr("Reverse this axis on the screen"), true)),
      play_(toolButton(QString("play%1").arg(axis), "▶", tr("Play through this axis"), true)) {
  name_->setAutoRaise(true);
  for (QWidget* widget : std::initializer_list<QWidget*>{name_, use_, fourier_})
    widget->setFont(fontOf(TextStyle::caption));
  addRoleMenu();
  named(use_, QString("use%1").arg(axis), tr("Use of axis %1").arg(axis))->view()->setMinimumWidth(110);
  use_->addItems({tr("Horizontal"), tr("Vertical"), tr("Slider"), tr("Montage"), tr("Colour"), tr("Sum"),
                  tr("Mean"), tr("RSS"), tr("Maximum")});
  use_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  use_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  named(slider_, QString("position%1").arg(axis), tr("Position along axis %1").arg(axis));
  named(number_, QString("positionNumber%1").arg(axis), slider_->accessibleName());
  number_->setKeyboardTracking(false);
  for (QWidget* widget : std::initializer_list<QWidget*>{use_, slider_}) widget->setFocusPolicy(Qt::TabFocus);
  auto* row = new QHBoxLayout(sliderRow_);
  row->setContentsMargins(0, 0, 0, 4);
  row->addWidget(play_);
  row->addWidget(slider_, 1);
  row->addWidget(number_);
  int column = 0;
  for (QWidget* widget : std::initializer_list<QWidget*>{name_, use_, fourier_, flip_})
    grid.addWidget(widget, 2 * axis, column++);
  grid.addWidget(sliderRow_, 2 * axis + 1, 0, 1, column);

  connect(use_, &QComboBox::activated, this, [this](int index) {
    const Shape shape = workspace_.state().viewing.data.shape();
    workspace_.changeView([&](ViewSpec& spec) { spec.assign(axis_, static_cast<AxisUse>(index), shape); });
  });
  connect(fourier_, &QToolButton::clicked, this,
          [this](bool on) { workspace_.changeView([&](ViewSpec& spec) { spec.axes[axis_].fourier = on; }); });
  connect(flip_, &QToolButton::clicked, this,
          [this](bool on) { workspace_.changeView([&](ViewSpec& spec) { spec.axes[axis_].flipped = on; }); });
  connect(play_, &QToolButton::clicked, this, [this](bool on) {
    workspace_.changeContent(
        [&](Content& content) { content.playing = on ? std::optional(axis_) : std::nullopt; });
  });
  connect(slider_, &QSlider::valueChanged, this,
          [this](int position) { workspace_.selectSlice(axis_, position); });
  connect(number_, &QSpinBox::valueChanged, this,
          [this](int number) { workspace_.selectSlice(axis_, number - number_->minimum()); });
}

void AxisRow::addRoleMenu() {
  auto* menu = new QMenu(name_);
  const QStringList titles{tr("Something else"), tr("Colours"), tr("Channels"),
                           tr("Coils"),          tr("Slices"),  tr("Time")};
  menu->addSection(tr("This axis counts"));
  for (const AxisRole role :
       {AxisRole::coil, AxisRole::slice, AxisRole::time, AxisRole::channel, AxisRole::colour, AxisRole::none})
    menu->addAction(titles[static_cast<int>(role)], this, [this, role] { setRole(workspace_, axis_, role); });
  connect(name_, &QToolButton::clicked, this,
          [this, menu] { menu->popup(name_->mapToGlobal(name_->rect().bottomLeft())); });
}

QString AxisRow::obstacleTo(AxisUse use) const {
  const Viewing& viewing = workspace_.state().viewing;
  ViewSpec trial = viewing.spec;
  trial.assign(axis_, use, viewing.data.shape());
  if (trial.axes[axis_].use != use) return tr("A picture needs one horizontal axis.");
  const bool hasColours = viewing.data.shape()[axis_] >= 3 && trial.axis_used(AxisUse::vertical);
  return use == AxisUse::colour && !hasColours ? tr("Colour needs three channels of a picture.") : "";
}

void AxisRow::refresh() {
  const Viewing& viewing = workspace_.state().viewing;
  const ViewSpec& spec = viewing.spec;
  const bool exists = axis_ < std::ssize(spec.axes) && viewing.data.shape()[axis_] > 1;
  for (QWidget* widget : std::initializer_list<QWidget*>{name_, use_, fourier_, flip_})
    widget->setVisible(exists);
  if (!exists) return sliderRow_->hide();
  const AxisChoice& choice = spec.axes[axis_];
  const Index length = viewing.data.shape()[axis_];
  const QFontMetrics font = name_->fontMetrics();
  const QString name =
      font.elidedText(qs(axis_label(viewing.data, spec, axis_).name), Qt::ElideRight, 4 * font.height());
  name_->setText(escapedMnemonics(name) + (viewing.guessed_axis == axis_ ? "?" : "") +
                 QString(" (%1)").arg(length));
  use_->setCurrentIndex(static_cast<int>(choice.use));
  use_->setToolTip(tr("How this axis is shown. RSS is the root sum of squares."));
  for (int index = 0; index < use_->count(); ++index) {
    QStandardItem& item = *static_cast<QStandardItemModel*>(use_->model())->item(index);
    const QString obstacle = obstacleTo(static_cast<AxisUse>(index));
    item.setEnabled(obstacle.isEmpty());
    item.setToolTip(obstacle);
  }
  fourier_->setChecked(choice.fourier);
  setObstacle(*fourier_, obstacleToTransforming(spec));
  const bool isDepth = spec.three_planes && spec.depth_axis(viewing.data.shape()) == axis_;
  flip_->setChecked(choice.flipped);
  setObstacle(*flip_, choice.use <= AxisUse::vertical || choice.use == AxisUse::montage || isDepth
                          ? ""
                          : tr("This axis is not along a side of the picture."));

  sliderRow_->setVisible(choice.use == AxisUse::slider);
  play_->setChecked(workspace_.content().playing == axis_);
  const QSignalBlocker quietSlider(slider_);
  const QSignalBlocker quietNumber(number_);
  const auto last = static_cast<int>(std::min<Index>(length - 1, INT_MAX));
  const auto origin = static_cast<int>(std::min<Index>(spec.origin(axis_, length), last));
  slider_->setRange(0, last);
  slider_->setPageStep(std::max(1, last / 16));
  slider_->setValue(static_cast<int>(choice.position));
  number_->setRange(-origin, last - origin);
  number_->setValue(static_cast<int>(choice.position) - origin);
}

}  // namespace fftscope::ui
