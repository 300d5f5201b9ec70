#include "ui/widgets/experiment_form.hpp"

#include <fmt/ranges.h>

#include "core/run/single_transform.hpp"
#include "ui/look/controls.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// No engine computes in the last two, so they are offered only for files.
constexpr std::array offeredFormats{float32_format,  float64_format, float16_format,
                                    bfloat16_format, q15_format,     q31_format};

QString labelOf(Operation operation) {
  const std::array own{QObject::tr("Convolve"), QObject::tr("FFT"), QObject::tr("Inverse FFT"),
                       QObject::tr("Round trip")};
  if (operation == Operation::unknown) return QObject::tr("Inferred");
  return operation <= Operation::roundtrip ? own.at(static_cast<std::size_t>(operation))
                                           : qs(name_of(operation));
}

}  // namespace

ExperimentForm::ExperimentForm(Document& document) : document_(document) {
  form_->setContentsMargins(0, 0, 0, 0);
  form_->setVerticalSpacing(4);
  form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);

  operation_ = addChoice("operation", tr("Operation"), {}, [this](Experiment& experiment, int index) {
    if (operation_->itemData(index).isNull()) return;
    experiment = with_operation(experiment, static_cast<Operation>(operation_->itemData(index).toInt()));
    experiment.iterations = 1;
    if (experiment.operation == Operation::convolve && judgesFiles(document_.request()))
      experiment.mode = Mode::unknown;
  });
  mode_ = addChoice("mode", tr("Boundary"), {}, [](Experiment& experiment, int index) {
    experiment.mode = static_cast<Mode>(index);
    experiment.kernel_origin.reset();
  });
  axes_ = addChoice("axes", tr("Axes"), {}, [this](Experiment& experiment, int index) {
    experiment.axes = axesChoices_.at(index);
    experiment.edits.clear();
  });
  precision_ = addChoice("precision", tr("Precision"), {}, [](Experiment& experiment, int index) {
    experiment.set_format(index > 0 ? std::optional(offeredFormats.at(index - 1)) : std::nullopt);
  });
  transform_ = addChoice(
      "transform", tr("Transform"), {"", tr("Real"), tr("Complex")}, [](Experiment& experiment, int index) {
        const Transform real = experiment.operation == Operation::ifft ? Transform::c2r : Transform::r2c;
        experiment.transform = index > 0 ? std::optional(index == 1 ? real : Transform::c2c) : std::nullopt;
      });
  centered_ = addSwitch("centered", tr("Centred"), [](Experiment& experiment, bool on) {
    experiment.centered = on;
    experiment.input_shift = experiment.output_shift = std::nullopt;
    experiment.transform.reset();
  });
  inPlace_ = addSwitch("inPlace", tr("In place"), [](Experiment& experiment, bool on) {
    experiment.placement = on ? Placement::in_place : Placement::out_of_place;
  });
  auto* switches = new QHBoxLayout;
  switches->addWidget(centered_);
  switches->addWidget(inPlace_);
  form_->addRow(switches);

  connect(&document, &Document::requestChanged, this, &ExperimentForm::refresh);
  refresh();
}

QComboBox* ExperimentForm::addChoice(const QString& name, const QString& label, const QStringList& items,
                                     const std::function<void(Experiment&, int)>& apply) {
  QComboBox* box = choiceBox(name, label, items);
  form_->addRow(label, box);
  connect(box, &QComboBox::activated, this, [this, apply](int index) {
    document_.change([&](ArrayRequest& request) { apply(request.experiment, index); });
  });
  return box;
}

QCheckBox* ExperimentForm::addSwitch(const QString& name, const QString& label,
                                     const std::function<void(Experiment&, bool)>& apply) {
  auto* box = new QCheckBox(label);
  box->setObjectName(name);
  box->setFocusPolicy(Qt::TabFocus);
  connect(box, &QCheckBox::clicked, this, [this, apply](bool on) {
    document_.change([&](ArrayRequest& request) { apply(request.experiment, on); });
  });
  return box;
}

void ExperimentForm::refresh() {
  const ArrayRequest& request = document_.request();
  const Experiment& experiment = request.experiment;
  const bool hasInput = !request.operands.input.empty();
  for (QWidget* widget : {operation_, transform_}) form_->setRowVisible(widget, hasInput);
  for (QWidget* widget : {centered_, inPlace_}) widget->setVisible(hasInput);
  form_->setRowVisible(mode_, hasInput && experiment.operation == Operation::convolve);
  transform_->setItemText(0, openChoiceLabel(request));
  transform_->setCurrentIndex(experiment.transform ? (experiment.transform == Transform::c2c ? 2 : 1) : 0);
  centered_->setChecked(experiment.centered);
  inPlace_->setChecked(experiment.placement == Placement::in_place);
  refreshChoices();
  refreshAxes();
}

/// Files can have been made in more ways than the engines offer.
void ExperimentForm::refreshChoices() {
  const ArrayRequest& request = document_.request();
  const Experiment& experiment = request.experiment;
  const bool offersAll = judgesFiles(request);
  operation_->clear();
  for (int index = 0; index <= static_cast<int>(Operation::unknown); ++index) {
    const auto operation = static_cast<Operation>(index);
    if (offersAll || operation <= Operation::roundtrip || operation == experiment.operation)
      operation_->insertItem(operation == Operation::unknown ? 0 : operation_->count(), labelOf(operation),
                             index);
  }
  if (!experiment.steps.empty()) operation_->addItem(tr("Steps"));
  operation_->setCurrentIndex(experiment.steps.empty()
                                  ? operation_->findData(static_cast<int>(experiment.operation))
                                  : operation_->count() - 1);

  mode_->clear();
  mode_->addItems({tr("Circular"), tr("Same"), tr("Full"), tr("Valid")});
  if (offersAll || experiment.mode == Mode::unknown) mode_->addItem(openChoiceLabel(request));
  mode_->setCurrentIndex(static_cast<int>(experiment.mode));

  precision_->clear();
  precision_->addItem(openChoiceLabel(request));
  for (const NumberFormat& format : offeredFormats) {
    if (offersAll || !format.has_fixed_step()) precision_->addItem(qs(format.name));
    if (format == experiment.format()) precision_->setCurrentIndex(precision_->count() - 1);
  }
}

void ExperimentForm::refreshAxes() {
  const ArrayRequest& request = document_.request();
  int rank = request.operands.input.rank();
  for (const Side& side : request.sides) {
    const Run* run = std::get_if<Run>(&side);
    if (request.operands.input.empty() && run != nullptr && !run->stages.empty())
      rank = std::max(rank, run->stages.rbegin()->second.values.rank());
  }
  axesChoices_ = {{}};
  for (int count = std::min(rank, 3); count > 0; --count) {
    for (int first = rank - count; first >= 0; --first)
      axesChoices_.push_back(last_axes(first + count, count));
  }
  if (rank >= 3) axesChoices_.push_back({0, rank - 1});
  if (std::ranges::count(axesChoices_, request.experiment.axes) == 0)
    axesChoices_.push_back(request.experiment.axes);
  axes_->clear();
  for (const Axes& axes : axesChoices_)
    axes_->addItem(axes.empty() ? openChoiceLabel(request)
                                : qs(fmt::format("{}-D: {}", axes.size(), fmt::join(axes, ", "))));
  axes_->setCurrentIndex(
      static_cast<int>(std::ranges::find(axesChoices_, request.experiment.axes) - axesChoices_.begin()));
}

}  // namespace fftscope::ui
