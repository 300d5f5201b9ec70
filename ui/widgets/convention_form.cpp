#include "ui/widgets/convention_form.hpp"

#include <QMenu>

#include "core/run/single_transform.hpp"
#include "ui/look/controls.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

ConventionForm::ConventionForm(Document& document) : document_(document) {
  form_->setContentsMargins(0, 0, 0, 0);
  form_->setVerticalSpacing(4);
  form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);

  norm_ = addChoice("norm", tr("Scaling"), &Experiment::norm,
                    {tr("backward (NumPy)"), "ortho", "forward", tr("none (cuFFT)")});
  norm_->setToolTip(tr("Which direction is divided by N. With ortho, both are divided by √N."));
  size_->setObjectName("size");
  size_->setFocusPolicy(Qt::ClickFocus);
  size_->setToolTip(tr("The lengths to which the input is padded or cut, as in 128x256."));
  form_->addRow(tr("Size"), size_);
  keep_ = addChoice("keep", tr("Result holds"), &Experiment::keep,
                    {tr("Complex values"), tr("Magnitude"), tr("Power"), tr("Phase"), tr("Real part")});
  const QStringList shifts{tr("None"), "fftshift", "ifftshift"};
  inputShift_ = addChoice("inputShift", tr("Shift before"), &Experiment::input_shift, shifts);
  outputShift_ = addChoice("outputShift", tr("Shift after"), &Experiment::output_shift, shifts);
  packing_ =
      addChoice("packing", tr("Packing"), &Experiment::packing,
                {tr("n/2+1 bins"), tr("Nyquist in bin 0"), tr("FFTW halfcomplex"), tr("FFTPACK, OpenCV")});
  orthogonalize_ = addChoice("orthogonalize", tr("Edge terms"), &Experiment::orthogonalize,
                             {tr("Unweighted"), tr("Orthogonal"), tr("As older SciPy")});
  kernelOrigin_ = addChoice("kernelOrigin", tr("Kernel origin"), &Experiment::kernel_origin,
                            {tr("Middle"), tr("Corner")});
  named(tolerance_, "tolerance", tr("Tolerance"))->setFocusPolicy(Qt::ClickFocus);
  tolerance_->setPlaceholderText(tr("Exact method"));
  tolerance_->setToolTip(tr("The relative accuracy of an approximate method, such as 1e-5 for a NUFFT."));
  form_->addRow(tr("Tolerance"), tolerance_);
  addAcceptMenu();

  connect(tolerance_, &QLineEdit::editingFinished, this, &ConventionForm::takeTolerance);
  connect(size_, &QLineEdit::editingFinished, this, &ConventionForm::takeSize);
  connect(&document, &Document::requestChanged, this, &ConventionForm::refresh);
  refresh();
}

template <class Enum>
QComboBox* ConventionForm::addChoice(const QString& name, const QString& label,
                                     std::optional<Enum> Experiment::*part, const QStringList& values) {
  QComboBox* box = choiceBox(name, label, QStringList{""} + values);
  form_->addRow(label, box);
  connect(box, &QComboBox::activated, this, [this, part](int index) {
    document_.change([&](ArrayRequest& request) {
      request.experiment.*part = index > 0 ? std::optional(static_cast<Enum>(index - 1)) : std::nullopt;
    });
  });
  connect(&document_, &Document::requestChanged, box, [this, box, part] {
    const std::optional<Enum> stated = document_.request().experiment.*part;
    box->setItemText(0, openChoiceLabel(document_.request()));
    box->setCurrentIndex(stated ? static_cast<int>(*stated) + 1 : 0);
  });
  return box;
}

void ConventionForm::addAcceptMenu() {
  auto* menu = new QMenu(accept_);
  for (const CauseKind kind : conventions()) {
    QAction* action = menu->addAction(qs(name_of(kind)), this, [this, kind] {
      document_.change([kind](ArrayRequest& request) {
        if (std::erase(request.accepted, kind) == 0) request.accepted.push_back(kind);
      });
    });
    action->setCheckable(true);
    connect(&document_, &Document::requestChanged, action, [this, action, kind] {
      action->setChecked(std::ranges::count(document_.request().accepted, kind) > 0);
    });
  }
  named(accept_, "accept", tr("Conventions that may differ"));
  accept_->setMenu(menu);
  accept_->setPopupMode(QToolButton::InstantPopup);
  accept_->setFocusPolicy(Qt::TabFocus);
  accept_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  accept_->setToolTip(tr("Conventions that are known to differ. Each is undone, and the rest is judged."));
  form_->addRow(tr("May differ in"), accept_);
}

void ConventionForm::takeSize() {
  if (!size_->isModified()) return;
  size_->setModified(false);
  document_.attempt([this] {
    const Shape lengths = size_->text().trimmed().isEmpty()
                              ? Shape()
                              : parse_shape(size_->text().replace(',', 'x').toStdString());
    document_.change([&](ArrayRequest& request) { request.experiment.lengths = lengths; });
  });
  size_->clearFocus();
}

void ConventionForm::takeTolerance() {
  if (!tolerance_->isModified()) return;
  tolerance_->setModified(false);
  const QString typed = tolerance_->text().trimmed().replace(',', '.');
  const std::optional<double> value = typed.isEmpty() ? 0 : to_number(typed.toStdString());
  if (!value || *value < 0) return document_.report(tr("A tolerance is a number above zero, such as 1e-5."));
  document_.change([&](ArrayRequest& request) { request.experiment.tolerance = *value; });
}

void ConventionForm::refresh() {
  const ArrayRequest& request = document_.request();
  const Experiment& experiment = request.experiment;
  const bool hasInput = !request.operands.input.empty();
  const bool mayBeOneTransform =
      experiment.operation == Operation::unknown || is_single_transform(experiment);
  const bool isCosineOrSine = is_dct_or_dst(experiment.operation);

  form_->setRowVisible(norm_, hasInput);
  form_->setRowVisible(size_, hasInput && mayBeOneTransform);
  form_->setRowVisible(keep_, mayBeOneTransform);
  for (QComboBox* shift : {inputShift_, outputShift_})
    form_->setRowVisible(shift, hasInput && mayBeOneTransform && !isCosineOrSine && !experiment.centered);
  form_->setRowVisible(packing_, hasInput && (experiment.operation == Operation::fft ||
                                              experiment.operation == Operation::unknown));
  form_->setRowVisible(orthogonalize_, hasInput && isCosineOrSine);
  form_->setRowVisible(kernelOrigin_,
                       hasInput && experiment.operation == Operation::convolve &&
                           (experiment.mode == Mode::circular || experiment.mode == Mode::unknown));
  for (QWidget* row : std::initializer_list<QWidget*>{tolerance_, accept_})
    form_->setRowVisible(row, judgesFiles(request));
  tolerance_->setText(experiment.tolerance > 0 ? qs(format_number(experiment.tolerance)) : "");
  size_->setPlaceholderText(judgesFiles(request) ? tr("Inferred") : tr("As the input"));
  size_->setText(experiment.lengths.empty() ? "" : qs(format_shape(experiment.lengths)));
  accept_->setText(request.accepted.empty() ? tr("Rounding alone") : qs(listed(names_of(request.accepted))));
}

}  // namespace fftscope::ui
