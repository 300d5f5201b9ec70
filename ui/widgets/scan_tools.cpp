#include "ui/widgets/scan_tools.hpp"

#include <QFormLayout>

#include "ui/look/controls.hpp"

namespace fftscope::ui {
namespace {

constexpr int progressSteps = 1000;

}  // namespace

ScanTools::ScanTools(Workspace& workspace)
    : workspace_(workspace),
      play_(toolButton("playScan", "▶", tr("Play the scan, and see the image form"), true)) {
  order_->setObjectName("fillOrder");
  order_->addItems({tr("Linear"), tr("Centric"), tr("EPI"), tr("Radial"), tr("Spiral")});
  named(progress_, "progress", tr("Progress of the scan"));
  progress_->setRange(1, progressSteps);
  progress_->setPageStep(progressSteps / 20);
  progress_->setToolTip(tr("How much of the scan is done"));
  motion_->setToolTip(
      tr("The object moves up and down between lines, by this percentage of the field of view"));
  filling_->setObjectName("zeroFilling");
  filling_->addItems({tr("None"), tr("Twice the size"), tr("Four times")});
  filling_->setToolTip(tr("Pads k-space with zeros, which makes the image smoother but no sharper"));
  wave_->setObjectName("wave");
  for (QWidget* widget : std::initializer_list<QWidget*>{order_, progress_, filling_, wave_})
    widget->setFocusPolicy(Qt::TabFocus);
  auto* player = new QHBoxLayout;
  player->addWidget(play_);
  player->addWidget(progress_, 1);
  auto* form = new QFormLayout(this);
  form->setContentsMargins(0, 0, 0, 0);
  form->setVerticalSpacing(5);
  form->addRow(tr("Fill order"), order_);
  form->addRow(player);
  form->addRow(tr("Motion, %"), motion_);
  form->addRow(tr("Zero filling"), filling_);
  form->addRow(wave_);

  connect(order_, &QComboBox::activated, this, [this](int index) {
    change([index](ViewSpec& spec) { spec.acquisition.order = static_cast<FillOrder>(index); },
           Gesture::click);
  });
  connect(play_, &QToolButton::clicked, this, [this](bool on) {
    if (on && workspace_.view().acquisition.progress >= 1)
      change([](ViewSpec& spec) { spec.acquisition.progress = 1.0 / progressSteps; }, Gesture::click);
    workspace_.changeContent(
        [on](Content& content) { content.playing = on ? std::optional(Content::scan) : std::nullopt; });
  });
  connect(progress_, &QSlider::valueChanged, this, [this](int step) {
    if (workspace_.content().playing) workspace_.stopPlaying();
    change([step](ViewSpec& spec) { spec.acquisition.progress = static_cast<double>(step) / progressSteps; },
           Gesture::drag);
  });
  connect(motion_, &ValueSlider::moved, this, [this](std::optional<double> percent) {
    change([percent](ViewSpec& spec) { spec.acquisition.motion = percent.value_or(0) / 100; }, Gesture::drag);
  });
  connect(filling_, &QComboBox::activated, this, [this](int index) {
    change([index](ViewSpec& spec) { spec.zero_filling = 1 << index; }, Gesture::click);
  });
  connect(wave_, &QCheckBox::clicked, this, [this](bool on) {
    workspace_.changeContent([on](Content& content) {
      content.wave = on ? std::optional(std::pair<Index, Index>(2, 3)) : std::nullopt;
    });
    workspace_.showKspaceAndImage();
  });
  connect(&workspace.document(), &Document::viewingChanged, this, &ScanTools::refresh);
  connect(&workspace, &Workspace::contentChanged, this, &ScanTools::refresh);
}

void ScanTools::change(const std::function<void(ViewSpec&)>& edit, Gesture gesture) {
  workspace_.showKspaceAndImage();
  workspace_.changeView(edit, gesture);
}

void ScanTools::refresh() {
  const ViewSpec& spec = workspace_.view();
  if (!workspace_.views() || spec.axes.empty()) return;
  const bool canFill =
      spec.fourier_axes().empty() ? spec.axis_used(AxisUse::vertical).has_value() : spec.shows_kspace_plane();
  setObstacle(*this, canFill
                         ? ""
                         : tr("A scan fills a plane: turn on FFT for the horizontal and the vertical axis."));
  order_->setCurrentIndex(static_cast<int>(spec.acquisition.order));
  play_->setChecked(workspace_.content().playing == Content::scan);
  const QSignalBlocker quiet(progress_);
  progress_->setValue(
      static_cast<int>(std::lround(std::min(1.0, spec.acquisition.progress) * progressSteps)));
  motion_->setValue(spec.acquisition.motion > 0 ? to_number(format_number(100 * spec.acquisition.motion))
                                                : std::nullopt);
  filling_->setCurrentIndex(std::ilogb(spec.zero_filling));
  wave_->setChecked(workspace_.content().wave.has_value());
  for (QWidget* widget : std::initializer_list<QWidget*>{filling_, wave_})
    setObstacle(*widget, spec.three_planes ? tr("This needs one plane: turn off Three planes.") : "");
}

}  // namespace fftscope::ui
