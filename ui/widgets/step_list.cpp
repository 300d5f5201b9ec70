#include "ui/widgets/step_list.hpp"

#include <fmt/format.h>

#include <QHBoxLayout>
#include <QMenu>

#include "core/run/steps/sample_positions.hpp"
#include "ui/dialogs/source_dialogs.hpp"
#include "ui/model/step_editing.hpp"
#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace fftscope::ui {
namespace {

/// The one number of a step that is most worth playing with.
struct StepNumber {
  QString name;
  SliderRange range;
  double value = 0;
};

std::optional<StepNumber> numberOf(const ExperimentStep& step) {
  using enum ExperimentStep::Kind;
  if (step.kind == wiener) return StepNumber{QObject::tr("Balance"), {1e-6, 1, 96, true}, step.amount};
  if (step.kind == richardson_lucy) return StepNumber{QObject::tr("Iterations"), {1, 97, 96}, step.amount};
  if (const auto spokes = step.kind == nufft ? named_spokes(step.operand) : std::nullopt)
    return StepNumber{QObject::tr("Spokes"), {4, 512, 112, true}, static_cast<double>(*spokes)};
  if (step.kind != edit) return std::nullopt;
  if (step.edit.kind == Edit::Kind::noise)
    return StepNumber{QObject::tr("Amount"), {0.001, 1, 96, true}, step.edit.amount};
  if (step.edit.kind > Edit::Kind::highpass) return std::nullopt;
  return StepNumber{QObject::tr("Cut-off"), {0.01, 0.6, 96, true}, step.edit.amount};
}

}  // namespace

StepList::StepList(Document& document)
    : document_(document),
      up_(toolButton("stepUp", "▲", tr("Do this step earlier"))),
      down_(toolButton("stepDown", "▼", tr("Do this step later"))),
      remove_(toolButton("removeStep", "✕", tr("Remove this step"))) {
  list_->setObjectName("steps");
  list_->setToolTip(tr("Double-click a step to edit it"));
  list_->setFocusPolicy(Qt::TabFocus);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(addButton());
  buttons->addStretch();
  for (QToolButton* button : {up_, down_, remove_}) buttons->addWidget(button);
  auto* slider = new QHBoxLayout;
  slider->addWidget(numberName_);
  slider->addWidget(number_, 1);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(4);
  column->addWidget(list_);
  column->addLayout(slider);
  column->addLayout(buttons);

  connect(up_, &QToolButton::clicked, this, [this] { moveChosen(-1); });
  connect(down_, &QToolButton::clicked, this, [this] { moveChosen(1); });
  connect(remove_, &QToolButton::clicked, this, [this] {
    changeSteps([row = list_->currentRow()](auto& steps) { steps.erase(steps.begin() + row); });
  });
  connect(list_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
    changeSteps([row = list_->row(item), text = item->text().toStdString()](auto& steps) {
      steps.at(row) = ExperimentStep::parse(text);
    });
  });
  connect(list_, &QListWidget::currentRowChanged, this, &StepList::refreshChosen);
  connect(number_, &ValueSlider::moved, this, [this](std::optional<double> value) { setNumber(*value); });
  connect(&document, &Document::opened, list_, &QListWidget::clear);
  connect(&document, &Document::requestChanged, this, &StepList::refresh);
  refresh();
}

QToolButton* StepList::addButton() {
  QToolButton* button = toolButton("addStep", tr("Add a step"), tr("Do something more to the result"));
  auto* menu = new QMenu(button);
  for (const char* text : {"convolve gaussian:2", "correlate gaussian:2", "wiener gaussian:2 0.01",
                           "richardson-lucy gaussian:2 10", "filter exp(-100*k^2)", "noise 0.02",
                           "lowpass 0.2", "fft", "ifft", "nufft radial:64", "gridding", "nufft-adjoint"})
    menu->addAction(text, this, [this, text] { add(text); });
  menu->addAction(tr("gridding along a trajectory file…"), this, [this] {
    askForFiles(window(), tr("Choose the trajectory"), false,
                [this](const QStringList& paths) { add("gridding " + paths.front().toStdString()); });
  });
  button->setMenu(menu);
  button->setPopupMode(QToolButton::InstantPopup);
  return button;
}

void StepList::add(const std::string& text) {
  document_.amend([text](DocumentState& state) { addStep(state, ExperimentStep::parse(text)); });
}

void StepList::changeSteps(const std::function<void(std::vector<ExperimentStep>&)>& edit) {
  document_.amend([edit](DocumentState& state) {
    std::vector<ExperimentStep> steps = state.request.experiment.steps;
    edit(steps);
    setSteps(state, std::move(steps));
  });
}

void StepList::moveChosen(int places) {
  const int row = list_->currentRow();
  changeSteps([=](auto& steps) { std::swap(steps.at(row), steps.at(row + places)); });
  list_->setCurrentRow(row + places);
}

void StepList::setNumber(double value) {
  document_.change(
      [&](ArrayRequest& request) {
        ExperimentStep& step = request.experiment.steps.at(list_->currentRow());
        if (step.kind == ExperimentStep::Kind::nufft) {
          step.operand = fmt::format("radial:{:.0f}", value);
        } else {
          (step.kind == ExperimentStep::Kind::edit ? step.edit.amount : step.amount) = value;
        }
      },
      Gesture::drag);
}

bool StepList::nudge(int direction) {
  if (number_->isHidden()) return false;
  number_->nudge(direction);
  return true;
}

void StepList::refresh() {
  const ArrayRequest& request = document_.request();
  const auto count = static_cast<int>(steps().size());
  const QSignalBlocker quiet(list_);
  int chosen = std::min(list_->currentRow(), count - 1);
  if (count > list_->count()) {
    const auto playful = std::find_if(steps().rbegin(), steps().rend(), numberOf);
    chosen = list_->count() > 0 || playful == steps().rend() ? count - 1
                                                             : static_cast<int>(steps().rend() - playful) - 1;
  }
  while (list_->count() > count) delete list_->item(count);
  for (int row = 0; row < count; ++row) {
    if (row == list_->count()) list_->addItem("");
    list_->item(row)->setText(qs(steps()[row].text()));
    list_->item(row)->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsEditable);
  }
  list_->setCurrentRow(chosen);
  list_->setFixedHeight(std::min(count, 8) * std::max(0, list_->sizeHintForRow(0)) + 2 * list_->frameWidth());
  for (QWidget* widget : std::initializer_list<QWidget*>{list_, up_, down_, remove_})
    widget->setVisible(count > 0);
  setVisible(!request.operands.input.empty() && !judgesFiles(request));
  refreshChosen();
}

void StepList::refreshChosen() {
  const int row = list_->currentRow();
  const auto count = static_cast<int>(steps().size());
  const bool isChosen = row >= 0 && row < count;
  up_->setEnabled(isChosen && row > 0);
  down_->setEnabled(isChosen && row + 1 < count);
  remove_->setEnabled(isChosen && count > 1);
  const auto number = isChosen ? numberOf(steps()[row]) : std::nullopt;
  numberName_->setVisible(number.has_value());
  number_->setVisible(number.has_value());
  if (!number) return;
  numberName_->setText(number->name);
  number_->setRange(number->range);
  number_->setValue(number->value);
}

}  // namespace fftscope::ui
