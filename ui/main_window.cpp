#include "ui/main_window.hpp"

#include <QtWidgets>
#include <clocale>

#include "ui/dialogs/checks.hpp"
#include "ui/plots/inspector.hpp"
#include "ui/theme.hpp"
#include "ui/view_commands.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/control_panel.hpp"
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
      controls_(new ControlPanel(workspace_)),
      inspector_(new Inspector(workspace_)),
      bar_(addToolBar(tr("Tool bar"))) {
  bar_->setObjectName("toolBar");
  bar_->setMovable(false);
  setContextMenuPolicy(Qt::NoContextMenu);
  setStatusBar(new StatusLine(workspace_));
  addCentre();
  docks_.add(controls_, inspector_);
  addSources();
  addSides();
  addView();
  addChecks();
  exporter_.fill(addMenu(tr("E&xport")));
  // Keys keep working while the tool bar is hidden.
  for (const QMenu* menu : bar_->findChildren<QMenu*>()) addActions(menu->actions());

  Document& document = workspace_.document();
  connect(&exporter_, &Exporter::done, this,
          [this](const QString& message) { statusBar()->showMessage(message, 4000); });
  connect(&controls_->form(), &ExperimentForm::inputWanted, &opener_, &Opener::chooseInput);
  connect(&controls_->form(), &ExperimentForm::kernelFileWanted, &opener_, &Opener::chooseKernel);
  connect(&document, &Document::requestChanged, this,
          [this, &document] { setWindowTitle(qs(document.opening().title) + " — fftscope"); });
  connect(&workspace_, &Workspace::busyChanged, this, [this] {
    if (!workspace_.busy()) engines_.discover();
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

bool MainWindow::busy() const { return workspace_.busy() || inspector_->busy() || exporter_.busy(); }

void MainWindow::closeEvent(QCloseEvent* event) {
  if (docks_.presenting()) docks_.togglePresentation();
  QSettings().setValue("geometry", saveGeometry());
  QSettings().setValue("layout", saveState());
  QMainWindow::closeEvent(event);
}

void MainWindow::addCentre() {
  auto* banner = new Banner(workspace_);
  connect(banner, &Banner::offerTaken, &opener_, [this](const Wish& wish) { opener_.open(wish); });
  auto* strip = new StageStrip(workspace_);
  connect(strip, &StageStrip::controlsWanted, &docks_, &Docks::showControls);
  setCentralWidget(new QWidget);
  auto* column = new QVBoxLayout(centralWidget());
  column->setContentsMargins(4, 4, 4, 0);
  column->setSpacing(3);
  column->addWidget(banner);
  column->addWidget(strip);
  column->addWidget(figure_, 1);
  column->addWidget(new SliceBar(workspace_));
}

QMenu& MainWindow::addMenu(const QString& title) {
  auto* button = new QToolButton;
  button->setObjectName(QString(title).remove('&'));
  button->setText(title + " ▾");
  button->setStyleSheet("QToolButton::menu-indicator { image: none; }");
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
  QMenu* recent = open.addMenu(tr("Recent"));
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { opener_.fillRecent(*recent); });
  open.addSeparator();
  open.addAction(tr("Undo a change"), QKeySequence::Undo, &document, &Document::undo);
  open.addAction(tr("Redo it"), QKeySequence(Qt::CTRL | Qt::SHIFT | Qt::Key_Z), &document, &Document::redo);
  open.addAction(tr("Quit"), QKeySequence(Qt::CTRL | Qt::Key_Q), this, &QWidget::close);

  QMenu& examples = addMenu(tr("&Examples"));
  opener_.fillExamples(examples);
  examples.addSeparator();
  examples.addAction(tr("Next example"), Qt::Key_Right, this, [this] { opener_.stepExample(1); });
  examples.addAction(tr("Previous example"), Qt::Key_Left, this, [this] { opener_.stepExample(-1); });
  addAction(tr("List the examples"), Qt::Key_E, this,
            [this, &examples] { examples.popup(centralWidget()->mapToGlobal(QPoint(20, 20))); });
  addAction(tr("Raise the filter or kernel size"), Qt::Key_Up, this, [this] { controls_->nudge(1); });
  addAction(tr("Lower it"), Qt::Key_Down, this, [this] { controls_->nudge(-1); });
}

void MainWindow::addSides() {
  Document& document = workspace_.document();
  for (const int which : {0, 1}) {
    auto* chooser = new SideChooser(document, engines_, which);
    connect(chooser, &SideChooser::fileWanted, &opener_, &Opener::chooseSide);
    connect(chooser, &SideChooser::libraryWanted, &opener_, &Opener::chooseLibrary);
    if (which == 1)
      bar_->addAction(
              "⇄", &document,
              [&document] { document.change([](Request& request) { std::ranges::reverse(request.sides); }); })
          ->setToolTip(tr("Swap A and B"));
    bar_->addWidget(heading(which == 0 ? "&nbsp; &nbsp; A&nbsp;" : "&nbsp;B&nbsp;"));
    bar_->addWidget(chooser);
  }
  auto* spacer = new QWidget;
  spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar_->addWidget(spacer);
}

void MainWindow::addView() {
  QMenu& view = addMenu(tr("&View"));
  addViewCommands(view, *this, workspace_, *figure_);
  view.addSeparator();
  for (const QDockWidget* dock : findChildren<QDockWidget*>()) view.addAction(dock->toggleViewAction());
  view.addAction(tr("Light or dark theme"), Qt::Key_T, this, [] {
    applyTheme(currentTheme() == Theme::dark ? Theme::light : Theme::dark);
    QSettings().setValue("lightTheme", currentTheme() == Theme::light);
  });
  view.addAction(tr("Presentation mode"), Qt::Key_F11, this, [this] { docks_.togglePresentation(); });
  view.addAction(tr("List of keys"), Qt::Key_Question, this, [this] { showKeys(*this); });
  addAction(tr("Cancel, or step back out"), Qt::Key_Escape, this, &MainWindow::escape);
}

void MainWindow::addChecks() {
  Document& document = workspace_.document();
  QMenu& checks = addMenu(tr("&Checks"));
  checks.addAction(tr("Repeats…"), this, [this, &document] { showRepeats(this, document); });
  checks.addAction(tr("Sweep over sizes…"), this, [this, &document] { showSweep(this, document, engines_); });
  checks.addAction(tr("Drift over iterations…"), this, [this, &document] { showDrift(this, document); });
  checks.addAction(tr("Benchmark…"), this, [this, &document] { showBench(this, document); });
  checks.addAction(tr("GPUs and cuFFT builds…"), this, [this] { showDevices(this, engines_); });
}

void MainWindow::escape() {
  if (workspace_.document().busy()) return workspace_.document().cancel();
  if (!workspace_.dismiss() && docks_.presenting()) docks_.togglePresentation();
}

}  // namespace fftscope::ui
