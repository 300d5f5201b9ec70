#include "ui/widgets/step_card.hpp"

#include <QApplication>
#include <QMouseEvent>

#include "core/formats/source.hpp"
#include "ui/look/controls.hpp"
#include "ui/look/flat_style.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr int namedKernels = Names<NamedKernel::Kind>::values.size();

}  // namespace

StepCard::StepCard()
    : switch_(named(new QCheckBox, "stepSwitch", tr("Do this step"))),
      tick_(plainLabel("stepVerdict")),
      up_(iconButton("stepUp", "chevron-up", tr("Do this step earlier"))),
      down_(iconButton("stepDown", "chevron-down", tr("Do this step later"))),
      remove_(iconButton("removeStep", "x-lg", tr("Remove this step"))),
      kernel_(choiceBox("kernel", tr("Kernel"))),
      text_(named(new QLineEdit, "stepText", tr("The step as text"))) {
  text_->setFocusPolicy(Qt::ClickFocus);
  auto* grid = bare<QGridLayout>(body_, 4);
  grid->setColumnStretch(1, 1);
  grid->setColumnMinimumWidth(0, fontMetrics().horizontalAdvance(tr("Balance")) + 2);
  grid->addWidget(kernelLabel_, 0, 0);
  grid->addWidget(kernel_, 0, 1);
  grid->addWidget(text_, 1, 0, 1, 2);
  kernelLabel_->setForegroundRole(QPalette::PlaceholderText);
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const auto [label, slider] = rows_.at(row) = {new QLabel, new ValueSlider({}, {}, {})};
    label->setForegroundRole(QPalette::PlaceholderText);
    grid->addWidget(label, static_cast<int>(row) + 2, 0);
    grid->addWidget(slider, static_cast<int>(row) + 2, 1);
    connect(slider, &ValueSlider::moved, this, [this, row](std::optional<double> value) {
      ExperimentStep step = step_;
      numbers_.at(row).set(step, *value);
      Q_EMIT retuned(step, true);
    });
  }
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 5, 6, 6);
  column->setSpacing(4);
  column->addLayout(header());
  column->addWidget(body_);

  connect(kernel_, &QComboBox::activated, this, &StepCard::chooseKernel);
  connect(text_, &QLineEdit::editingFinished, this, [this] {
    if (!text_->isModified()) return;
    text_->setModified(false);
    Q_EMIT retyped(text_->text().toStdString());
  });
}

QLayout* StepCard::header() {
  switch_->setFocusPolicy(Qt::TabFocus);
  switch_->setToolTip(tr("Switch this step on or off"));
  title_->setFont(fontOf(TextStyle::strong));
  title_->setToolTip(tr("Click to see this step, or drag to move it"));
  title_->setCursor(Qt::OpenHandCursor);
  tick_->setFixedWidth(16);
  auto* row = bare<QHBoxLayout>(nullptr, 0);
  row->addWidget(switch_);
  row->addSpacing(5);
  row->addWidget(title_, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{tick_, up_, down_, remove_}) row->addWidget(widget);
  connect(switch_, &QCheckBox::clicked, this, &StepCard::switched);
  connect(up_, &QToolButton::clicked, this, [this] { Q_EMIT moveWanted(-1); });
  connect(down_, &QToolButton::clicked, this, [this] { Q_EMIT moveWanted(1); });
  connect(remove_, &QToolButton::clicked, this, &StepCard::removalWanted);
  return row;
}

void StepCard::setStep(const ListedStep& listed, const State& state) {
  const auto kernelOf = [](const ExperimentStep& step) {
    return step.has_kernel() ? (namedKernelOf(step) ? split(step.operand, ':').front() : step.operand) : "";
  };
  const bool hasChanged =
      kernelOf(std::exchange(step_, listed.step)) != kernelOf(listed.step) || kernel_->count() == 0;
  numbers_ = numbersOf(step_);
  if (std::exchange(isShown_, state.isShown) != state.isShown) update();
  switch_->setChecked(listed.isOn);
  title_->setText(headingOf(step_));
  title_->setEnabled(listed.isOn);
  if (const QString verdict = state.verdict ? qs(name_of(*state.verdict)) : ""; verdict != tick_->toolTip()) {
    tick_->setPixmap(state.verdict ? verdictIcon(state.verdict).pixmap({12, 12}, devicePixelRatioF())
                                   : QPixmap());
    tick_->setToolTip(verdict);
    tick_->setAccessibleName(verdict);
  }
  for (QWidget* widget : std::initializer_list<QWidget*>{switch_, remove_})
    widget->setVisible(!state.isFixed);
  for (QWidget* arrow : {up_, down_}) arrow->setVisible(!state.isFirst || !state.isLast);
  up_->setEnabled(!state.isFirst);
  down_->setEnabled(!state.isLast);

  const bool isTyped = !step_.has_kernel() && numbers_.empty() && qs(step_.text()).contains(' ');
  body_->setVisible(listed.isOn && (isTyped || step_.has_kernel() || !numbers_.empty()));
  text_->setVisible(isTyped);
  if (!text_->isModified() && text_->text() != qs(step_.text())) text_->setText(qs(step_.text()));
  if (hasChanged) refreshKernel();
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const auto [label, slider] = rows_.at(row);
    label->setVisible(row < numbers_.size());
    slider->setVisible(row < numbers_.size());
    if (row >= numbers_.size()) continue;
    const StepNumber& number = numbers_[row];
    label->setText(named(&slider->slider(), number.name, number.label)->accessibleName());
    slider->setRange(number.range);
    slider->setValue(number.value);
  }
}

ValueSlider* StepCard::leadingSlider() const {
  if (numbers_.empty() || !switch_->isChecked()) return nullptr;
  return rows_.at(numbers_.back().name == "stepNumber" ? numbers_.size() - 1 : 0).slider;
}

void StepCard::refreshKernel() {
  const auto kernel = namedKernelOf(step_);
  for (QWidget* widget : std::initializer_list<QWidget*>{kernelLabel_, kernel_})
    widget->setVisible(step_.has_kernel());
  kernel_->clear();
  for (const std::string_view name : Names<NamedKernel::Kind>::values)
    kernel_->addItem(qs(name.substr(0, 1)).toUpper() + qs(name.substr(1)));
  kernel_->addItems({tr("A file…"), tr("A file in k-space…")});
  if (!kernel) kernel_->addItem(qs(short_name(step_.operand)));
  kernel_->setCurrentIndex(kernel ? static_cast<int>(kernel->kind()) : kernel_->count() - 1);
}

void StepCard::chooseKernel(int index) {
  refreshKernel();
  if (index >= namedKernels + 2) return;
  if (index >= namedKernels)
    return Q_EMIT kernelFileWanted(index == namedKernels ? Domain::space : Domain::frequency);
  ExperimentStep step = step_;
  step.operand = name_of(static_cast<NamedKernel::Kind>(index));
  Q_EMIT retuned(step, false);
}

void StepCard::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paintPlate(painter, rect(), palette().color(QPalette::Base),
             palette().color(isShown_ || isDragged_ ? QPalette::Highlight : QPalette::Mid), 7);
}

void StepCard::mousePressEvent(QMouseEvent* event) { grip_ = event->pos().y(); }

void StepCard::mouseMoveEvent(QMouseEvent* event) {
  const int pulled = event->pos().y() - grip_;
  if (up_->isHidden() || (!isDragged_ && std::abs(pulled) < QApplication::startDragDistance())) return;
  isDragged_ = true;
  raise();
  move(x(), y() + pulled);
}

void StepCard::mouseReleaseEvent(QMouseEvent* /*event*/) {
  update();
  if (std::exchange(isDragged_, false)) return Q_EMIT dropped();
  Q_EMIT chosen();
}

}  // namespace fftscope::ui
