#include "ui/widgets/step_stack.hpp"

#include <QMenu>

#include "core/array/error.hpp"
#include "ui/dialogs/source_dialogs.hpp"
#include "ui/look/controls.hpp"
#include "ui/model/move_item.hpp"

namespace fftscope::ui {

StepStack::StepStack(Workspace& workspace)
    : workspace_(workspace),
      stack_(bare<QVBoxLayout>()),
      none_(plainLabel("noSteps", tr("The data is transformed, and transformed back."))),
      add_(addButton()) {
  none_->setWordWrap(true);
  none_->setForegroundRole(QPalette::PlaceholderText);
  auto* column = bare<QVBoxLayout>(this);
  column->addWidget(heading(tr("Steps")));
  column->addLayout(stack_);
  column->addWidget(none_);
  column->addWidget(add_);
  const Document& document = workspace.document();
  connect(&document, &Document::opened, this, [this] { touched_.reset(); });
  for (const auto signal : {&Document::requestChanged, &Document::stateChanged})
    connect(&document, signal, this, &StepStack::refresh);
  connect(&workspace.series(), &SeriesModel::stepChanged, this, &StepStack::refresh);
}

QPushButton* StepStack::addButton() {
  QPushButton* button = pushButton("addStep", tr("Add a step"));
  button->setIcon(iconNamed("plus-lg"));
  button->setIconSize({12, 12});
  auto* menu = named(new QMenu(button), "kindsOfStep", button->text());
  const std::vector<std::vector<std::pair<QString, std::string>>> groups{
      {{tr("Blur"), "convolve gaussian:2"},
       {tr("Sharpen"), "convolve sharpen:1"},
       {tr("Correlate"), "correlate gaussian:2"},
       {tr("Add noise"), "noise 0.02"}},
      {{tr("Deconvolve (Wiener)"), "wiener gaussian:2 0.01"},
       {tr("Deconvolve (Richardson–Lucy)"), "richardson-lucy gaussian:2 10"}},
      {{tr("Low pass"), "lowpass 0.2"},
       {tr("Filter by a formula"), "filter exp(-100*k^2)"},
       {tr("FFT"), "fft"},
       {tr("Inverse FFT"), "ifft"}},
      {{tr("Sample along spokes (NUFFT)"), "nufft radial:64"},
       {tr("Adjoint NUFFT"), "nufft-adjoint"},
       {tr("Gridding"), "gridding"}}};
  for (const auto& group : groups) {
    menu->addSeparator();
    for (const auto& [label, text] : group) menu->addAction(label, this, [this, step = text] { add(step); });
  }
  menu->addAction(tr("Gridding along a trajectory file…"), this, [this] {
    askForFiles(window(), tr("Choose the trajectory"), false, [this](const QStringList& paths) {
      workspace_.document().amend([path = paths.front().toStdString()](DocumentState& state) {
        addStep(state, {ExperimentStep::Kind::gridding, path});
      });
    });
  });
  connect(button, &QPushButton::clicked, menu,
          [=] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
  return button;
}

void StepStack::addCard() {
  const std::size_t place = cards_.size();
  StepCard* card = cards_.emplace_back(new StepCard);
  stack_->addWidget(card);
  connect(card, &StepCard::switched, this,
          [=, this](bool isOn) { changeSteps([=](auto& steps) { steps.at(place).isOn = isOn; }); });
  connect(card, &StepCard::retyped, this, [=, this](const std::string& text) {
    changeSteps([=](auto& steps) { steps.at(place).step = ExperimentStep::parse(text); });
  });
  connect(card, &StepCard::removalWanted, this,
          [=, this] { changeSteps([=](auto& steps) { steps.erase(steps.begin() + place); }); });
  connect(card, &StepCard::retuned, this, [=, this](const ExperimentStep& step, bool isDragged) {
    touched_ = place;
    workspace_.document().change(
        [&](ArrayRequest& request) { retune(request, placeAmongThoseOn(place), step); },
        isDragged ? Gesture::drag : Gesture::click);
  });
  connect(card, &StepCard::kernelFileWanted, this,
          [=, this](Domain domain) { chooseKernelFile(place, domain); });
  connect(card, &StepCard::moveWanted, this, [=, this](int places) { moveStep(place, place + places); });
  connect(card, &StepCard::dropped, this, [=, this] { drop(place); });
  connect(card, &StepCard::chosen, this, [=, this] {
    touched_ = place;
    const DocumentState& state = workspace_.state();
    if (!state.request.experiment.steps.empty() && !state.stepsOff.contains(place))
      workspace_.series().showStep(placeAmongThoseOn(place));
  });
}

void StepStack::add(const std::string& text) {
  touched_.reset();
  workspace_.document().amend([text](DocumentState& state) { addStep(state, ExperimentStep::parse(text)); });
}

void StepStack::changeSteps(const std::function<void(std::vector<ListedStep>&)>& edit) {
  touched_.reset();
  workspace_.document().amend([edit](DocumentState& state) {
    std::vector<ListedStep> steps = listedSteps(state);
    edit(steps);
    setSteps(state, steps);
  });
}

void StepStack::moveStep(std::size_t from, std::size_t to) {
  changeSteps([=](std::vector<ListedStep>& steps) { moveItem(steps, from, to); });
}

void StepStack::drop(std::size_t place) {
  const auto middleOf = [](const StepCard* card) { return card->geometry().center().y(); };
  const std::size_t above = std::ranges::count_if(cards_, [&](const StepCard* card) {
    return !card->isHidden() && middleOf(card) < middleOf(cards_[place]);
  });
  layout()->invalidate();
  if (above != place) moveStep(place, above);
}

void StepStack::chooseKernelFile(std::size_t place, Domain domain) {
  if (workspace_.state().request.experiment.steps.empty()) return Q_EMIT kernelFileWanted(domain);
  if (domain == Domain::frequency)
    return workspace_.document().report(
        tr("Among several steps, a kernel's file must be in space. In k-space, add a filter by a formula."));
  askForFiles(window(), tr("Choose the kernel"), false, [=, this](const QStringList& paths) {
    changeSteps(
        [place, path = paths.front().toStdString()](auto& steps) { steps.at(place).step.operand = path; });
  });
}

std::size_t StepStack::placeAmongThoseOn(std::size_t place) const {
  const auto& off = workspace_.state().stepsOff;
  return place - std::distance(off.begin(), off.lower_bound(place));
}

ValueSlider* StepStack::leadingSlider() const {
  ValueSlider* leading = nullptr;
  for (std::size_t place = 0; place < cards_.size() && !cards_[place]->isHidden() && !isHidden(); ++place) {
    ValueSlider* own = cards_[place]->leadingSlider();
    if (own != nullptr && touched_ == place) return own;
    if (own != nullptr) leading = own;
  }
  return leading;
}

void StepStack::refresh() {
  const Document& document = workspace_.document();
  const ArrayRequest& request = document.request();
  const bool areFiles = judgesFiles(request);
  const std::vector<ListedStep> steps = listedSteps(document.state());
  setVisible(workspace_.judges() && !request.operands.input.empty() &&
             (!areFiles || request.experiment.operation == Operation::convolve));
  none_->setVisible(steps.empty() && request.experiment.operation == Operation::roundtrip);
  add_->setVisible(!areFiles);
  while (cards_.size() < steps.size()) addCard();

  const Comparison* judged = document.stale() ? nullptr : document.judged().get();
  const Timeline* timeline = judged != nullptr && judged->steps ? workspace_.series().timeline() : nullptr;
  for (std::size_t place = 0; place < cards_.size(); ++place) {
    cards_[place]->setVisible(place < steps.size());
    if (place >= steps.size()) continue;
    StepCard::State state{.isFirst = place == 0, .isLast = place + 1 == steps.size(), .isFixed = areFiles};
    if (const std::size_t row = placeAmongThoseOn(place);
        steps[place].isOn && timeline != nullptr && row < timeline->steps.size()) {
      state.verdict = timeline->steps[row].verdict;
      state.isShown = workspace_.series().shownStep() == row;
    } else if (steps[place].isOn && judged != nullptr && timeline == nullptr) {
      state.verdict = judged->verdict();
    }
    cards_[place]->setStep(steps[place], state);
  }
}

}  // namespace fftscope::ui
