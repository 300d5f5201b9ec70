#include "ui/main_window.hpp"

#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QScreen>
#include <QSettings>
#include <clocale>

#include "core/engine/engine_name.hpp"
#include "ui/figure/figure_view.hpp"
#include "ui/look/controls.hpp"
#include "ui/plots/inspector.hpp"
#include "ui/program/program_panel.hpp"
#include "ui/text.hpp"
#include "ui/widgets/gpu_chip.hpp"
#include "ui/widgets/notice_bar.hpp"
#include "ui/widgets/status_line.hpp"
#include "ui/widgets/verdict_bar.hpp"

namespace fftscope::ui {

void prepareApplication() {
  QApplication::setOrganizationName("fftscope");
  QApplication::setApplicationName("fftscope");
  QApplication::setWindowIcon(QIcon(":/fftscope.png"));
  std::setlocale(LC_NUMERIC, "C");  // Qt has taken the user's, and the C libraries that read files must not.
  applyTheme(QSettings().value("lightTheme").toBool() ? Theme::light : Theme::dark);
}

MainWindow::MainWindow()
    : controls_(new ControlPanel(workspace_, commands_, opener_, dataModel_, finder_, engines_)),
      programPanel_(new ProgramPanel(program_, commands_)),
      inspector_(new Inspector(workspace_)),
      centre_(new Centre(workspace_, commands_, docks_, finder_, talk_, program_, *controls_)) {
  setContextMenuPolicy(Qt::NoContextMenu);
  auto* status = new StatusLine(workspace_, engines_.machines());
  connect(status, &StatusLine::machinesWanted, this, [this] { showMachines(*this, engines_); });
  setStatusBar(status);
  setCentralWidget(centre_);
  docks_.add(controls_, programPanel_, inspector_);
  addMenus();
  connectParts();

  // The window manager's frame is not known until the window shows.
  constexpr QSize roomForFrame(8, 44);
  if (!restoreGeometry(QSettings().value("geometry").toByteArray()))
    resize((screen()->availableSize() - roomForFrame).boundedTo({1600, 1000}));
  restoreState(QSettings().value("panels/widths").toByteArray());
  docks_.setUse(Docks::Use::data);
  centre_->figure().setFocus();
}

MainWindow::~MainWindow() {
  qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));  // They refer to the members.
}

bool MainWindow::busy() const {
  return workspace_.busy() || inspector_->busy() || centre_->busy() || dataModel_.busy() || finder_.busy() ||
         exporter_.busy() || program_.isRunning();
}

void MainWindow::askToSaveTalk() {
  auto* box = new QMessageBox(QMessageBox::NoIcon, tr("Quit"),
                              tr("The slides of your talk have not been saved."), QMessageBox::Cancel, this);
  box->setAttribute(Qt::WA_DeleteOnClose);
  connect(
      named(box->addButton(tr("Quit anyway"), QMessageBox::DestructiveRole), "quitAnyway", {}),
      &QPushButton::clicked, this,
      [this] {
        talk_.markSaved();
        close();
      },
      Qt::QueuedConnection);
  box->setDefaultButton(box->addButton(tr("Save the talk…"), QMessageBox::AcceptRole));
  connect(
      box->defaultButton(), &QPushButton::clicked, this, [this] { commands_.run("saveTalk"); },
      Qt::QueuedConnection);
  box->open();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  docks_.setUse(Docks::Use::data);
  talk_.rememberForNextTime();
  if (talk_.hasUnsavedSlides()) {
    event->ignore();
    return askToSaveTalk();
  }
  QSettings().setValue("geometry", saveGeometry());
  QSettings().setValue("panels/widths", saveState());
  QMainWindow::closeEvent(event);
}

void MainWindow::addMenus() {
  for (const auto& [title, fill] : {std::pair(tr("&File"), &fillFileMenu),
                                    {tr("&Edit"), &fillEditMenu},
                                    {tr("&View"), &fillViewMenu},
                                    {tr("&Run"), &fillRunMenu},
                                    {tr("&Present"), &fillPresentMenu},
                                    {tr("&Help"), &fillHelpMenu}})
    fill(addMenuTo(*menuBar(), title), parts_);

  auto* corner = new QWidget;
  auto* row = bare<QHBoxLayout>(corner, 2);
  row->setContentsMargins(0, 3, 4, 0);
  for (const auto& [name, icon, text] : {std::tuple("undo", "arrow-counterclockwise", tr("Undo")),
                                         {"addSlide", "easel", tr("Add a slide")},
                                         {"exportFigure", "image", tr("Export a figure")},
                                         {"showPalette", "search", tr("Ctrl+K")},
                                         {"leftPanel", "layout-sidebar", ""},
                                         {"inspectorPanel", "layout-sidebar-reverse", ""}}) {
    QToolButton* button = commands_.bound(toolButton(name, text, {}));
    button->setIcon(iconNamed(icon));
    button->setIconSize({14, 14});
    button->setToolButtonStyle(text.isEmpty() ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
    button->setAutoRaise(true);
    row->addWidget(button);
  }
  row->addSpacing(6);
  row->addWidget(new GpuChip(engines_));
  menuBar()->setCornerWidget(corner);
  // The menu bar does not notice when its corner grows.
  connect(
      &engines_, &EngineList::changed, corner, [this, corner] { menuBar()->setCornerWidget(corner); },
      Qt::QueuedConnection);
}

void MainWindow::connectParts() {
  Document& document = workspace_.document();
  connect(&centre_->noticeBar(), &NoticeBar::offerTaken, &opener_, &Opener::take);
  connect(&centre_->verdictBar(), &VerdictBar::controlWanted, this, [this](const QString& name) {
    docks_.setUse(Docks::Use::data);
    docks_.setShown(Qt::LeftDockWidgetArea, true);
    controls_->offer(name);
  });
  connect(controls_, &ControlPanel::machineWanted, this,
          [this](const std::string& name) { showMachines(*this, engines_, name); });
  connect(&opener_, &Opener::programsGiven, this, [this](const QStringList& paths) {
    programPanel_->propose(paths);
    docks_.setUse(Docks::Use::program);
  });
  connect(&document, &Document::opened, this, [this] {
    if (docks_.use() != Docks::Use::talk)
      docks_.setUse(program_.isShown() ? Docks::Use::program : Docks::Use::data);
  });
  connect(&docks_, &Docks::arranged, &commands_, &Commands::refreshButtons);
  connect(&document, &Document::requestChanged, this,
          [this, &document] { setWindowTitle(qs(document.state().title) + " — fftscope"); });
  // Looking for GPUs loads large libraries, so it waits for the first picture.
  connect(
      &workspace_, &Workspace::sceneChanged, this,
      [this] { QTimer::singleShot(150, &engines_, &EngineList::discover); }, Qt::SingleShotConnection);
  connect(&engines_.machines(), &MachineList::becameReady, this, [&document](const std::string& name) {
    const auto wasLost = [&](const Run& run) {
      return !run.error.empty() && EngineName::machine_of(run.engine) == name;
    };
    if (document.judged() && std::ranges::any_of(document.judged()->runs, wasLost)) document.rerun();
  });
}

}  // namespace fftscope::ui
