#include "ui/widgets/control_panel.hpp"

#include "ui/look/controls.hpp"
#include "ui/look/flat_style.hpp"
#include "ui/model/modes.hpp"
#include "ui/widgets/axis_panel.hpp"
#include "ui/widgets/convention_form.hpp"
#include "ui/widgets/experiment_form.hpp"
#include "ui/widgets/fold.hpp"
#include "ui/widgets/kspace_tools.hpp"
#include "ui/widgets/scan_tools.hpp"
#include "ui/widgets/side_chooser.hpp"
#include "ui/widgets/step_stack.hpp"

namespace fftscope::ui {
namespace {

class SideBadge : public QWidget {
 public:
  explicit SideBadge(QString letter) : letter_(std::move(letter)) { setFixedSize(22, 20); }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    paintBadge(painter, rect(), sideColour(letter_).darker(115), letter_);
  }

 private:
  QString letter_;
};

}  // namespace

ControlPanel::ControlPanel(Workspace& workspace, Commands& commands, Opener& opener, DataListModel& dataModel,
                           Finder& finder, EngineList& engines)
    : workspace_(workspace),
      data_(new DataList(dataModel)),
      sides_(sideChoosers(commands, opener, engines)),
      axes_(new AxisPanel(workspace, finder)),
      steps_(new StepStack(workspace)),
      tools_(new KspaceTools(workspace)),
      edits_(new Fold("editKspace", tr("Edit k-space"), {tools_})),
      scan_(new Fold("scan", tr("Play a scan"), {new ScanTools(workspace)})),
      advanced_(
          new Fold("advanced", tr("Advanced"),
                   {new ExperimentForm(workspace.document()), new ConventionForm(workspace.document())})) {
  auto* list = bare<QVBoxLayout>(nullptr, 5);
  list->addWidget(data_);
  list->addWidget(dataButtons(commands));
  auto* folds = bare<QVBoxLayout>(nullptr, 4);
  for (Fold* fold : {edits_, scan_, advanced_}) folds->addWidget(fold);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(10, 2, 8, 6);
  column->setSpacing(14);
  column->addLayout(list);
  for (QWidget* part : std::initializer_list<QWidget*>{axes_, steps_, sides_}) column->addWidget(part);
  column->addLayout(folds);
  column->addStretch();

  connect(data_, &DataList::roleWanted, &opener, &Opener::useAs);
  connect(steps_, &StepStack::kernelFileWanted, &opener, &Opener::chooseKernel);
  connect(&workspace, &Workspace::situationChanged, this, &ControlPanel::refresh);
  connect(&workspace.document(), &Document::opened, this, [this] {
    edits_->setOpen(!workspace_.edits().empty());
    scan_->setOpen(!workspace_.view().acquisition.is_ideal());
  });
  refresh();
}

QWidget* ControlPanel::dataButtons(Commands& commands) {
  auto* holder = new QWidget;
  auto* column = bare<QVBoxLayout>(holder, 4);
  for (const auto& [name, text] : {std::pair("experimentMode", tr("Run on the CPU and the GPU")),
                                   {"compareMode", tr("Compare…")},
                                   {"input", tr("Add the input…")},
                                   {"chooseReference", tr("Add a reference…")},
                                   {"dropReference", tr("Judge without the reference")},
                                   {"addResults", tr("Add results…")}})
    column->addWidget(buttons_[name] = commands.bound(pushButton(name, text)));
  auto* ways = bare<QHBoxLayout>(nullptr, 4);
  for (const auto& [name, text] : {std::pair("showVerdict", tr("Verdict")), {"showMeasures", tr("Measures")}})
    ways->addWidget(buttons_[name] = commands.bound(pushButton(name, text)));
  column->addLayout(ways);
  return holder;
}

QWidget* ControlPanel::sideChoosers(Commands& commands, Opener& opener, EngineList& engines) {
  auto* holder = new QWidget;
  auto* grid = bare<QGridLayout>(holder, 4);
  grid->setColumnStretch(1, 1);
  grid->addWidget(heading(tr("Sides")), 0, 0, 1, 2);
  grid->addWidget(commands.bound(iconButton("swapSides", "arrow-down-up", {})), 0, 2);
  for (const int which : {0, 1}) {
    auto* chooser = new SideChooser(workspace_.document(), engines, which);
    connect(chooser, &SideChooser::fileWanted, &opener, &Opener::chooseSide);
    connect(chooser, &SideChooser::libraryWanted, &opener, &Opener::chooseLibrary);
    connect(chooser, &SideChooser::machineWanted, this, &ControlPanel::machineWanted);
    grid->addWidget(new SideBadge(which == 0 ? "A" : "B"), which + 1, 0);
    grid->addWidget(chooser, which + 1, 1, 1, 2);
  }
  return holder;
}

void ControlPanel::refresh() {
  const DocumentState& state = workspace_.state();
  const ArrayRequest& request = state.request;
  const bool views = workspace_.views();
  const bool judges = workspace_.judges() && !request.sides.empty();
  const bool areFiles = judges && judgesFiles(request);
  const bool hasReference =
      !(state.series ? state.series->request->reference.name : request.reference.source).empty();
  const bool couldTakeMore = areFiles && !hasReference && request.operands.input.empty();
  const bool couldMeasure =
      state.mode == WindowMode::compare && !state.series && resultsOf(request).size() > 1;
  for (const auto& [name, isOffered] : {std::pair("experimentMode", views),
                                        {"compareMode", views},
                                        {"input", couldTakeMore && !state.series},
                                        {"chooseReference", couldTakeMore},
                                        {"dropReference", judges && hasReference},
                                        {"addResults", workspace_.measures()},
                                        {"showVerdict", couldMeasure},
                                        {"showMeasures", couldMeasure}})
    buttons_.at(name)->setVisible(isOffered);
  sides_->setVisible(judges);
  axes_->setVisible(!workspace_.judges());
  edits_->setVisible(views || (judges && !areFiles && !request.operands.input.empty()));
  scan_->setVisible(views);
  advanced_->setVisible(judges);
}

ValueSlider* ControlPanel::leadingSlider() const {
  if (workspace_.measures()) return nullptr;
  ValueSlider* filter = tools_->leadingSlider();
  return filter != nullptr ? filter : steps_->leadingSlider();
}

void ControlPanel::offer(const QString& name) {
  auto* control = findChild<QWidget*>(name);
  if (control == nullptr) return;
  if (advanced_->isAncestorOf(control)) advanced_->setOpen(true);
  layout()->activate();
  control->setFocus();
  if (auto* box = qobject_cast<QComboBox*>(control)) box->showPopup();
  if (auto* button = qobject_cast<QPushButton*>(control)) button->click();
}

}  // namespace fftscope::ui
