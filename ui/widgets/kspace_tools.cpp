#include "ui/widgets/kspace_tools.hpp"

#include "ui/look/controls.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

using EditKind = Edit::Kind;
/// The slider moves a band of one octave.
constexpr double bandRatio = 2;

bool leavesOutLines(const Edit& edit) {
  return edit.kind == Edit::Kind::undersample || edit.kind == Edit::Kind::partial_fourier;
}

}  // namespace

KspaceTools::KspaceTools(Workspace& workspace) : workspace_(workspace) {
  form_->setContentsMargins(0, 0, 0, 0);
  form_->setVerticalSpacing(4);
  addSlider(EditKind::lowpass, tr("Low pass"), {0.6, 0.01, 120, true, true},
            tr("Keeps frequencies up to this many cycles per sample"));
  addSlider(EditKind::highpass, tr("High pass"), {0.01, 0.5, 120, true, true},
            tr("Keeps frequencies above this many cycles per sample"));
  addSlider(EditKind::bandpass, tr("Band pass"), {0.01, 0.35, 120, true, true},
            tr("Keeps frequencies from this to twice this"));
  addSlider(EditKind::noise, tr("Noise"), {0.01, 4, 100, true, true},
            tr("As a multiple of the spectrum's root mean square"));
  addSlider(EditKind::undersample, tr("Undersample"), {2, 8, 6, false, true},
            tr("Keeps one line in this many"));
  addSlider(EditKind::partial_fourier, tr("Partial Fourier"), {0.98, 0.4, 58, false, true},
            tr("Keeps this fraction of the lines"));
  axis_->setObjectName("editAxis");
  form_->addRow(tr("Skip along"), axis_);
  hann_->setObjectName("hann");
  hermitian_->setObjectName("hermitian");
  hermitian_->setToolTip(tr("Each edit is mirrored, so that a real image stays real"));
  form_->addRow(hann_);
  form_->addRow(hermitian_);
  addTools();
  for (QWidget* widget : findChildren<QWidget*>()) {
    if (widget->focusPolicy() == Qt::StrongFocus || widget->focusPolicy() == Qt::WheelFocus)
      widget->setFocusPolicy(Qt::TabFocus);
  }

  Document& document = workspace.document();
  connect(hann_, &QCheckBox::clicked, this, [this](bool on) {
    setEdit(EditKind::hann, on ? std::optional(0.0) : std::nullopt, Gesture::click);
  });
  connect(hermitian_, &QCheckBox::clicked, this, [&document](bool on) {
    document.change([on](ArrayRequest& request) {
      request.experiment.symmetry = on ? Symmetry::hermitian : Symmetry::free;
      request.experiment.transform.reset();
    });
  });
  connect(scope_, &QComboBox::activated, this, [this](int index) {
    workspace_.changeViewSettings(
        [index](ViewSettings& viewSettings) { viewSettings.editsEverywhere = index == 1; });
  });
  connect(axis_, &QComboBox::activated, this, [this](int axis) {
    if (std::ranges::none_of(workspace_.edits(), leavesOutLines)) return;
    workspace_.changeEdits(
        [axis](std::vector<Edit>& edits) {
          for (Edit& edit : edits) edit.axis = leavesOutLines(edit) ? axis : edit.axis;
        },
        Gesture::click);
  });

  connect(clear_, &QPushButton::clicked, this, [this] {
    workspace_.changeEdits([](std::vector<Edit>& edits) { edits.clear(); }, Gesture::click);
  });
  connect(&document, &Document::viewingChanged, this, &KspaceTools::refresh);
  connect(&document, &Document::shownChanged, this, &KspaceTools::refresh);
  connect(&workspace, &Workspace::viewSettingsChanged, this, [this] {
    for (const auto& [tool, button] : tools_) button->setChecked(workspace_.viewSettings().tool == tool);
    scope_->setCurrentIndex(workspace_.viewSettings().editsEverywhere ? 1 : 0);
  });
  refresh();
}

void KspaceTools::addSlider(EditKind kind, const QString& label, const SliderRange& range,
                            const QString& hint) {
  auto* slider = sliders_[kind] = new ValueSlider(qs(name_of(kind)), label, range);
  slider->setToolTip(hint);
  form_->addRow(label, slider);
  connect(slider, &ValueSlider::moved, this,
          [this, kind](std::optional<double> amount) { setEdit(kind, amount, Gesture::drag); });
}

void KspaceTools::addTools() {
  auto* grid = new QGridLayout;
  grid->setSpacing(4);
  for (const Tool tool : {Tool::erase, Tool::spike}) {
    auto* button = tools_[tool] = new QPushButton(tool == Tool::erase ? tr("Erase brush") : tr("Add spike"));
    button->setObjectName(tool == Tool::erase ? "erase" : "spike");
    button->setToolTip(tool == Tool::erase ? tr("Then drag on k-space") : tr("Then click on k-space"));
    button->setCheckable(true);
    grid->addWidget(button, 0, tool == Tool::erase ? 0 : 1);
    connect(button, &QPushButton::clicked, this, [this, tool](bool on) {
      workspace_.changeViewSettings(
          [=](ViewSettings& viewSettings) { viewSettings.tool = on ? tool : Tool::pan; });
      if (on) workspace_.showKspaceAndImage();
    });
  }

  clear_->setObjectName("clear");
  named(scope_, "editScope", tr("Where to draw"))
      ->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  scope_->addItems({tr("Draw on what is shown"), tr("Draw on all coils and slices")});
  scope_->setToolTip(tr("Where the brush and new spikes act. The filters above act everywhere."));
  grid->addWidget(scope_, 1, 0, 1, 2);
  grid->addWidget(clear_, 2, 0, 1, 2);
  form_->addRow(grid);
}

QStringList KspaceTools::axisNames() const {
  const Viewing& viewing = workspace_.state().viewing;
  const ViewSpec& spec = viewing.spec;
  QStringList names;
  for (int axis = 0; workspace_.views() && axis < std::ssize(spec.axes); ++axis) {
    ViewSpec transformed = spec;
    transformed.axes[axis].fourier = true;
    if (spec.fourier_axes().empty() ? spec.axes[axis].use <= AxisUse::vertical : spec.axes[axis].fourier)
      names << qs(axis_label(viewing.data, transformed, axis, spec.domain == Domain::space).name);
  }
  const ComparisonPtr& comparison = workspace_.document().shown();
  if (!workspace_.views() && comparison && comparison->computed() != nullptr)
    names = QStringList{"kz", "ky", "kx"}.last(std::min<Index>(3, std::ssize(comparison->computed()->axes)));
  return names;
}

void KspaceTools::setEdit(EditKind kind, std::optional<double> amount, Gesture gesture) {
  const Edit edit{.kind = kind,
                  .amount = amount.value_or(0),
                  .upper = kind == EditKind::bandpass ? bandRatio * amount.value_or(0) : 0,
                  .axis = std::max(0, axis_->currentIndex())};
  workspace_.changeEdits(
      [&](std::vector<Edit>& edits) {
        const auto found = std::ranges::find(edits, kind, &Edit::kind);
        if (!amount) {
          std::erase_if(edits, [kind](const Edit& other) { return other.kind == kind; });
        } else if (found != edits.end()) {
          *found = edit;
        } else {
          // Noise comes with the measurement, before any filter.
          edits.insert(kind == EditKind::noise ? edits.begin() : edits.end(), edit);
        }
      },
      gesture);
}

ValueSlider* KspaceTools::leadingSlider() const {
  const std::vector<Edit>& edits = workspace_.edits();
  const auto last = std::find_if(edits.rbegin(), edits.rend(),
                                 [this](const Edit& edit) { return sliders_.contains(edit.kind); });
  return last == edits.rend() ? nullptr : sliders_.at(last->kind);
}

void KspaceTools::refresh() {
  const Document& document = workspace_.document();
  const Experiment& experiment = document.request().experiment;
  const std::vector<Edit>& edits = workspace_.edits();
  const auto amountOf = [&](EditKind kind) {
    const auto found = std::ranges::find(edits, kind, &Edit::kind);
    return found != edits.end() ? std::optional(found->amount) : std::nullopt;
  };
  if (const QStringList names = axisNames();
      !names.empty() && names != axis_->property("names").toStringList()) {
    axis_->setProperty("names", names);
    axis_->clear();
    axis_->addItems(names);
    axis_->setCurrentIndex(std::max(0, static_cast<int>(names.size()) - 2));
  }
  for (const Edit& edit : edits) {
    if (leavesOutLines(edit)) axis_->setCurrentIndex(edit.axis);
  }
  const ViewSpec& view = workspace_.view();
  setObstacle(*this,
              workspace_.views() && !view.fourier_axes().empty() ? qs(view.obstacle_to_editing()) : "");
  hermitian_->setVisible(!workspace_.views());
  for (const auto& [kind, slider] : sliders_) slider->setValue(amountOf(kind));
  hann_->setChecked(amountOf(EditKind::hann).has_value());
  hermitian_->setChecked(experiment.symmetry == Symmetry::hermitian);
  setObstacle(*hermitian_, document.request().operands.input.is_complex()
                               ? tr("The input is complex, so its spectrum has no symmetry to keep.")
                           : amountOf(EditKind::partial_fourier)
                               ? tr("Partial Fourier leaves out one side of k-space.")
                               : "");

  setObstacle(*clear_, edits.empty() ? tr("There are no edits.") : "");
}

}  // namespace fftscope::ui
