#include "ui/widgets/kspace_tools.hpp"

namespace fftscope::ui {
namespace {

using EditKind = Edit::Kind;
/// The slider moves a band of one octave.
constexpr double bandRatio = 2;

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
  axis_->addItems({"ky", "kx", "kz"});
  form_->addRow(tr("Lines along"), axis_);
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
    document.change([on](Request& request) {
      request.experiment.symmetry = on ? Symmetry::hermitian : Symmetry::free;
      request.experiment.transform.reset();
    });
  });
  connect(axis_, &QComboBox::activated, this, [this, &document] {
    for (const Edit& edit : std::vector(document.request().experiment.edits)) {
      if (edit.kind == EditKind::undersample || edit.kind == EditKind::partial_fourier)
        setEdit(edit.kind, edit.amount, Gesture::drag);
    }
  });
  connect(undo_, &QPushButton::clicked, &document, &Document::undo);
  connect(clear_, &QPushButton::clicked, this, [this] {
    workspace_.changeEdits([](std::vector<Edit>& edits) { edits.clear(); }, Gesture::click);
  });
  connect(&document, &Document::requestChanged, this, &KspaceTools::refresh);
  connect(&workspace, &Workspace::lookChanged, this, [this] {
    for (const auto& [tool, button] : tools_) button->setChecked(workspace_.look().tool == tool);
  });
  refresh();
}

void KspaceTools::addSlider(EditKind kind, const QString& label, const SliderRange& range,
                            const QString& hint) {
  auto* slider = sliders_[kind] = new ValueSlider(QString::fromStdString(name_of(kind)), range);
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
      workspace_.changeLook([=](Look& look) { look.tool = on ? tool : Tool::pan; });
      if (on) workspace_.changeContent([](Content& content) { content.arrangement = Arrangement::explore; });
    });
  }
  undo_->setObjectName("undo");
  clear_->setObjectName("clear");
  grid->addWidget(undo_, 1, 0);
  grid->addWidget(clear_, 1, 1);
  form_->addRow(grid);
}

int KspaceTools::transformedAxes() const {
  const StudyPtr& study = workspace_.document().shown();
  return study && study->problem ? static_cast<int>(study->problem->sizes.size()) : 1;
}

void KspaceTools::setEdit(EditKind kind, std::optional<double> amount, Gesture gesture) {
  constexpr std::array fromEnd{2, 1, 3};
  const Edit edit{.kind = kind,
                  .amount = amount.value_or(0),
                  .upper = kind == EditKind::bandpass ? bandRatio * amount.value_or(0) : 0,
                  .axis = std::max(0, transformedAxes() - fromEnd.at(axis_->currentIndex()))};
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

bool KspaceTools::nudge(int direction) {
  const std::vector<Edit>& edits = workspace_.document().request().experiment.edits;
  const auto last = std::find_if(edits.rbegin(), edits.rend(),
                                 [this](const Edit& edit) { return sliders_.contains(edit.kind); });
  if (last == edits.rend()) return false;
  sliders_.at(last->kind)->nudge(direction);
  return true;
}

void KspaceTools::refresh() {
  const Document& document = workspace_.document();
  const Experiment& experiment = document.request().experiment;
  const auto amountOf = [&](EditKind kind) {
    const auto found = std::ranges::find(experiment.edits, kind, &Edit::kind);
    return found != experiment.edits.end() ? std::optional(found->amount) : std::nullopt;
  };
  for (const auto& [kind, slider] : sliders_) slider->setValue(amountOf(kind));
  hann_->setChecked(amountOf(EditKind::hann).has_value());
  hermitian_->setChecked(experiment.symmetry == Symmetry::hermitian);
  hermitian_->setEnabled(!document.request().operands.input.is_complex());
  undo_->setEnabled(document.canUndo());
  clear_->setEnabled(!experiment.edits.empty());
}

}  // namespace fftscope::ui
