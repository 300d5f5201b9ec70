#include "ui/main_window.hpp"

#include <QtWidgets>
#include <clocale>

#include "core/engine/engine_name.hpp"
#include "ui/dialogs/checks.hpp"
#include "ui/dialogs/machines_dialog.hpp"
#include "ui/keys.hpp"
#include "ui/plots/inspector.hpp"
#include "ui/plots/measure_panel.hpp"
#include "ui/plots/timeline_panel.hpp"
#include "ui/talk_menu.hpp"
#include "ui/text.hpp"
#include "ui/theme.hpp"
#include "ui/view_commands.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/control_panel.hpp"
#include "ui/widgets/display_bar.hpp"
#include "ui/widgets/hint_bar.hpp"
#include "ui/widgets/mode_bar.hpp"
#include "ui/widgets/reference_chooser.hpp"
#include "ui/widgets/side_chooser.hpp"
#include "ui/widgets/slice_bar.hpp"
#include "ui/widgets/stage_strip.hpp"
#include "ui/widgets/status_line.hpp"

namespace fftscope::ui {

void prepareApplication() {
  QApplication::setOrganizationName("fftscope");
  QApplication::setApplicationName("fftscope");
  QApplication::setWindowIcon(QIcon(":/fftscope.png"));
  std::setlocale(LC_NUMERIC, "C");  // Qt has taken the user's, and the C libraries that read files must not.
  applyTheme(QSettings().value("lightTheme").toBool() ? Theme::light : Theme::dark);
}

MainWindow::MainWindow()
    : figure_(new FigureView(workspace_)),
      controls_(new ControlPanel(workspace_, finder_)),
      inspector_(new Inspector(workspace_)),
      measures_(new MeasurePanel(workspace_)),
      bar_(addToolBar(tr("Tool bar"))) {
  bar_->setObjectName("toolBar");
  bar_->setMovable(false);
  setContextMenuPolicy(Qt::NoContextMenu);
  auto* status = new StatusLine(workspace_, engines_.machines());
  connect(status, &StatusLine::machinesWanted, this, [this] { showMachines({}); });
  setStatusBar(status);
  addCentre();
  docks_.add(controls_, inspector_);
  addSources();
  addModes();
  addDisplay();
  addChecks();
  addTalkCommands(addMenu(tr("&Talk")), *this, workspace_, talk_, exporter_, [this] {
    if (!docks_.presenting()) docks_.togglePresentation();
  });
  exporter_.fill(addMenu(tr("E&xport")));
  addSides();
  // Keys keep working while the tool bar is hidden.
  for (const QMenu* menu : bar_->findChildren<QMenu*>()) addActions(menu->actions());

  Document& document = workspace_.document();
  connect(&controls_->form(), &ExperimentForm::inputWanted, &opener_, &Opener::chooseInput);
  connect(&controls_->form(), &ExperimentForm::kernelFileWanted, &opener_, &Opener::chooseKernel);
  connect(&document, &Document::requestChanged, this,
          [this, &document] { setWindowTitle(qs(document.state().title) + " — fftscope"); });
  connect(&workspace_, &Workspace::busyChanged, this, [this] {
    if (!workspace_.busy() && workspace_.judges()) engines_.discover();
  });
  connect(&engines_.machines(), &MachineList::becameReady, this, [&document](const std::string& name) {
    const auto wasLost = [&](const Run& run) {
      return !run.error.empty() && EngineName::machine_of(run.engine) == name;
    };
    if (document.judged() && std::ranges::any_of(document.judged()->runs, wasLost)) document.rerun();
  });
  // The window manager's frame is not known until the window shows.
  constexpr QSize roomForFrame(8, 44);
  if (!restoreGeometry(QSettings().value("geometry").toByteArray()))
    resize((screen()->availableSize() - roomForFrame).boundedTo({1600, 1000}));
  restoreState(QSettings().value("layout").toByteArray());
  figure_->setFocus();
}

MainWindow::~MainWindow() {
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));  // They refer to the members.
}

bool MainWindow::busy() const {
  return workspace_.busy() || inspector_->busy() || measures_->busy() || finder_.busy() || exporter_.busy();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (docks_.presenting()) docks_.togglePresentation();
  talk_.rememberForNextTime();
  QSettings().setValue("geometry", saveGeometry());
  QSettings().setValue("layout", saveState());
  QMainWindow::closeEvent(event);
}

void MainWindow::addCentre() {
  auto* banner = new Banner(workspace_);
  connect(banner, &Banner::offerTaken, &opener_, [this](const OpenRequest& toOpen) { opener_.open(toOpen); });
  connect(banner, &Banner::optionWanted, this, [this](const QString& option) {
    docks_.showControls();
    controls_->offer(option);
  });
  auto* strip = new StageStrip(workspace_);
  connect(strip, &StageStrip::controlsWanted, &docks_, &Docks::showControls);
  setCentralWidget(new QWidget);
  auto* column = new QVBoxLayout(centralWidget());
  column->setContentsMargins(4, 4, 4, 0);
  column->setSpacing(3);
  column->addWidget(banner);
  column->addWidget(new HintBar(workspace_, finder_));
  column->addWidget(strip);
  column->addWidget(figure_, 1);
  column->addWidget(new SliceBar(workspace_));
  column->addWidget(measures_);
  column->addWidget(new TimelinePanel(workspace_));
}

QMenu& MainWindow::addMenu(const QString& title) {
  auto* button = new QToolButton;
  button->setObjectName(QString(title).remove('&'));
  button->setText(title + " ▾");
  button->setPopupMode(QToolButton::InstantPopup);
  button->setMenu(new QMenu(button));
  bar_->addWidget(button);
  return *button->menu();
}

void MainWindow::addSources() {
  Document& document = workspace_.document();
  QMenu& open = addMenu(tr("&Open"));
  open.addAction(tr("Open files…"), QKeySequence::Open, &opener_, &Opener::chooseFiles);
  open.addAction(tr("Open a folder of slices…"), &opener_, &Opener::chooseFolder);
  open.addAction(tr("Compare two folders of dumps…"), &opener_, &Opener::chooseDumpFolders);
  open.addAction(tr("Add results to compare…"), &opener_, &Opener::chooseResults);
  QAction* last =
      open.addAction(tr("Reopen what was open last time"), QKeySequence(Qt::CTRL | Qt::SHIFT | Qt::Key_O),
                     &talk_, &Talk::reopenLastTime);
  last->setEnabled(Talk::hasLastTime());
  QMenu* recent = open.addMenu(tr("Recent"));
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { opener_.fillRecent(*recent); });
  open.addSeparator();
  open.addAction(tr("Undo a change"), QKeySequence::Undo, &document, &Document::undo);
  open.addAction(tr("Redo it"), QKeySequence(Qt::CTRL | Qt::SHIFT | Qt::Key_Z), &document, &Document::redo);
  open.addAction(tr("Quit"), QKeySequence(Qt::CTRL | Qt::Key_Q), this, &QWidget::close);

  QMenu& examples = addMenu(tr("&Examples"));
  opener_.fillExamples(examples);
  addAction(tr("Next view of a talk, example, step or slice"), Qt::Key_Right, this, [this] { step(1); });
  addAction(tr("Previous view of a talk, example, step or slice"), Qt::Key_Left, this, [this] { step(-1); });
  addAction(tr("List the examples"), Qt::Key_E, this,
            [this, &examples] { examples.popup(centralWidget()->mapToGlobal(QPoint(20, 20))); });
  addAction(tr("Raise the filter or kernel size"), Qt::Key_Up, this, [this] { nudge(1); });
  addAction(tr("Lower the filter or kernel size"), Qt::Key_Down, this, [this] { nudge(-1); });
}

void MainWindow::addModes() {
  auto* modes = new ModeBar(workspace_);
  connect(modes, &ModeBar::resultsWanted, &opener_, &Opener::chooseResults);
  for (const auto& [text, key, mode] : {std::tuple(tr("View"), Qt::Key_1, WindowMode::view),
                                        {tr("Compare"), Qt::Key_2, WindowMode::compare},
                                        {tr("Experiment"), Qt::Key_3, WindowMode::experiment}})
    addAction(text, Qt::CTRL | key, modes, [modes, wanted = mode] { modes->choose(wanted); });
  bar_->addWidget(modes);
  bar_->addWidget(new DisplayBar(workspace_));
  auto* spacer = new QWidget;
  spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar_->addWidget(spacer);
  docks_.plotsAction()->setToolTip(
      tr("Profiles, histograms, the measures of a region and the file's header"));
  bar_->addAction(docks_.plotsAction());
}

void MainWindow::addSides() {
  Document& document = workspace_.document();
  addToolBarBreak();
  QToolBar* row = addToolBar(tr("Sides"));
  row->setObjectName("sides");
  row->setMovable(false);
  QAction* compareSwitch = row->addWidget(new CompareSwitch(workspace_));
  QAction* more = row->addAction(tr("Add results…"), &opener_, &Opener::chooseResults);
  const qsizetype firstOfPair = row->actions().size();
  for (const int which : {0, 1}) {
    auto* chooser = new SideChooser(document, engines_, which);
    connect(chooser, &SideChooser::fileWanted, &opener_, &Opener::chooseSide);
    connect(chooser, &SideChooser::libraryWanted, &opener_, &Opener::chooseLibrary);
    connect(chooser, &SideChooser::machineWanted, this, &MainWindow::showMachines);
    if (which == 1) row->addAction("⇄", &document, &Document::swapSides)->setToolTip(tr("Swap A and B"));
    row->addWidget(heading(which == 0 ? "&nbsp; A&nbsp;" : "&nbsp;B&nbsp;"));
    row->addWidget(chooser);
  }
  const QList<QAction*> pair = row->actions().sliced(firstOfPair);
  auto* chooser = new ReferenceChooser(document);
  connect(chooser, &ReferenceChooser::wanted, &opener_, &Opener::chooseReference);
  QAction* reference = row->addWidget(chooser);
  connect(&docks_, &Docks::arranged, this, [=, this] {
    bar_->setVisible(!docks_.presenting());
    row->setVisible(!docks_.presenting() && !workspace_.views());
    compareSwitch->setVisible(workspace_.state().mode == WindowMode::compare);
    more->setVisible(workspace_.measures());
    for (QAction* action : pair) action->setVisible(workspace_.judges());
    reference->setVisible(workspace_.judges() && judgesFiles(workspace_.state().request));
  });
}

void MainWindow::addDisplay() {
  QMenu& view = addMenu(tr("&Display"));
  addViewCommands(view, *this, workspace_, *figure_, finder_);
  view.addSeparator();
  for (const QDockWidget* dock : findChildren<QDockWidget*>()) view.addAction(dock->toggleViewAction());
  view.addAction(tr("Light or dark theme"), Qt::Key_T, this, [] {
    applyTheme(currentTheme() == Theme::dark ? Theme::light : Theme::dark);
    QSettings().setValue("lightTheme", currentTheme() == Theme::light);
  });
  view.addAction(tr("Presentation mode"), Qt::Key_F11, this, [this] {
    if (!docks_.presenting() && !talk_.views().empty() && !talk_.isBeingGiven()) talk_.show(0);
    docks_.togglePresentation();
  });
  view.addAction(tr("List of keys"), Qt::Key_Question, this, [this] { showKeys(*this); });
  addAction(tr("Cancel, or step back out"), Qt::Key_Escape, this, &MainWindow::escape);
}

void MainWindow::addChecks() {
  Document& document = workspace_.document();
  QMenu& checks = addMenu(tr("&Checks"));
  checks.setToolTipsVisible(true);
  QAction* repeats =
      checks.addAction(tr("Repeats…"), this, [this, &document] { showRepeats(this, document); });
  checks.addAction(tr("Sweep over sizes…"), this, [this, &document] { showSweep(this, document, engines_); });
  QAction* drift =
      checks.addAction(tr("Drift over iterations…"), this, [this, &document] { showDrift(this, document); });
  QAction* bench = checks.addAction(tr("Benchmark…"), this, [this, &document] { showBench(this, document); });
  checks.addAction(tr("GPUs and cuFFT builds…"), this, [this] { showDevices(this, engines_); });
  checks.addAction(tr("Add machine…"), this, [this] { showMachines({}); });
  connect(&checks, &QMenu::aboutToShow, this, [=, this] {
    engines_.discover();
    for (QAction* action : {repeats, drift, bench}) {
      action->setEnabled(!workspace_.views());
      action->setToolTip(workspace_.views() ? tr("This checks an experiment: go to Experiment.") : "");
    }
  });
}

void MainWindow::showMachines(const std::string& toConnect) {
  auto* dialog = findChild<MachinesDialog*>();
  if (dialog == nullptr) dialog = new MachinesDialog(this, engines_.machines());
  if (!toConnect.empty()) dialog->connectTo(toConnect);
  dialog->show();
  dialog->raise();
}

/// A key never leaves the user's own data.
void MainWindow::step(int steps) {
  const bool isLeavingForData = workspace_.document().isOpening(Opened::usersData);
  if (isLeavingForData && (talk_.isBeingGiven() || !workspace_.state().example.empty())) return;
  if (talk_.isBeingGiven()) return talk_.step(steps);
  if (!workspace_.state().example.empty()) return opener_.stepExample(steps);
  if (workspace_.series().timeline() != nullptr && !workspace_.views())
    return workspace_.series().stepBy(steps);
  if (!workspace_.steppedAxis()) Q_EMIT workspace_.told(tr("No axis has a slider. E lists the examples."));
  workspace_.stepSlice(steps);
}

void MainWindow::nudge(int direction) {
  if (controls_->nudge(direction)) return;
  if (!workspace_.steppedAxis())
    Q_EMIT workspace_.told(tr("There is no filter, kernel or slider to change."));
  workspace_.stepSlice(direction);
}

void MainWindow::escape() {
  if (workspace_.document().busy()) return workspace_.document().cancel();
  if (!workspace_.dismiss() && docks_.presenting()) docks_.togglePresentation();
}

}  // namespace fftscope::ui
