#include "ui/program/program_panel.hpp"

#include <QCheckBox>
#include <QDir>
#include <QHeaderView>
#include <QVBoxLayout>

#include "core/array/error.hpp"
#include "core/report/command_line.hpp"
#include "ui/dialogs/source_dialogs.hpp"
#include "ui/look/controls.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// The command that runs a file from within `folder`.
QString commandFor(const QString& path, const QDir& folder) {
  const QString relative = folder.relativeFilePath(path);
  const bool isScript = path.endsWith(".py");
  return (isScript ? "python3 " : "") +
         qs(shell_quoted(((isScript && !relative.startsWith('-') ? "" : "./") + relative).toStdString()));
}

}  // namespace

ProgramPanel::ProgramPanel(ProgramRun& run, Commands& commands)
    : run_(run), start_(pushButton("runProgram", {})), status_(plainLabel("programStatus")) {
  command_->setObjectName("programCommand");
  port_->setObjectName("portCommand");
  folder_->setObjectName("programFolder");
  results_->setObjectName("programResults");
  folder_->setText(QDir::currentPath());
  results_->setToolTip(tr("The file or folder that A writes, and that of B. They are judged last."));
  start_->setDefault(true);
  status_->setWordWrap(true);

  auto* grouped = named(new QCheckBox(tr("One row for each call site")), "groupCalls", {});
  grouped->setFocusPolicy(Qt::TabFocus);

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(10, 2, 8, 4);
  column->setSpacing(7);
  column->addLayout(field(command_, tr("Program (A)"), tr("For example, python3 solver.py"),
                          [this] { browseFor(command_); }));
  column->addLayout(field(port_, tr("Its port (B), to run in lockstep"),
                          tr("None: only check A's transforms"), [this] { browseFor(port_); }));
  column->addLayout(field(folder_, tr("Folder to run in"), {}, [this] {
    askForFolder(window(), tr("Choose the folder to run in"),
                 [this](const QStringList& paths) { folder_->setText(paths.front()); });
  }));
  resultsRow_->setLayout(
      field(results_, tr("Results, if they write any"), tr("For example, a.npy b.npy"), {}));
  column->addWidget(resultsRow_);
  auto* buttons = bare<QHBoxLayout>();
  buttons->addWidget(start_, 1);
  buttons->addWidget(commands.bound(pushButton("saveCalls", tr("Save…"))));
  column->addLayout(buttons);
  column->addWidget(status_);
  column->addWidget(tableView(), 1);
  column->addWidget(grouped);

  connect(start_, &QPushButton::clicked, this, &ProgramPanel::runOrStop);
  connect(grouped, &QCheckBox::toggled, &run.table(), &CallTable::setGrouped);
  connect(port_, &QLineEdit::textChanged, this, &ProgramPanel::refresh);
  for (const auto signal : {&ProgramRun::changed, &ProgramRun::progressed})
    connect(&run, signal, this, &ProgramPanel::refresh);
  connect(&run, &ProgramRun::changed, &commands, &Commands::refreshButtons);
  refresh();
}

QLayout* ProgramPanel::field(QLineEdit* line, const QString& label, const QString& example,
                             const std::function<void()>& browse) {
  QLabel* title = plainLabel({}, label);
  title->setFont(fontOf(TextStyle::caption));
  line->setAccessibleName(label);
  line->setPlaceholderText(example);
  connect(line, &QLineEdit::textChanged, &run_,
          [this] { run_.outdate(tr("The settings have changed since this run.")); });
  connect(line, &QLineEdit::returnPressed, this, [this] {
    if (!run_.isRunning()) runOrStop();
  });
  auto* grid = bare<QGridLayout>(nullptr, 2);
  grid->addWidget(title, 0, 0, 1, 2);
  grid->addWidget(line, 1, 0);
  if (!browse) return grid;
  QToolButton* button = toolButton(line->objectName() + "Browse", {}, tr("Choose: %1").arg(label));
  button->setIcon(iconNamed("folder2-open"));
  connect(button, &QToolButton::clicked, this, browse);
  grid->addWidget(button, 1, 1);
  return grid;
}

QTableView* ProgramPanel::tableView() {
  auto* view = named(new QTableView, "calls", tr("Calls"));
  view->setModel(&run_.table());
  view->setFont(fontOf(TextStyle::caption));
  view->setIconSize({12, 12});
  view->setMinimumHeight(70);
  view->setSelectionBehavior(QAbstractItemView::SelectRows);
  view->setSelectionMode(QAbstractItemView::SingleSelection);
  view->setShowGrid(false);
  view->setWordWrap(false);
  view->setTabKeyNavigation(false);
  view->verticalHeader()->hide();
  view->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  view->verticalHeader()->setMinimumSectionSize(20);
  view->verticalHeader()->setDefaultSectionSize(20);
  view->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
  view->horizontalHeader()->setHighlightSections(false);
  view->horizontalHeader()->setStretchLastSection(true);
  view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  view->setTextElideMode(Qt::ElideLeft);
  for (const auto& [column, width] : {std::pair(0, 56), {1, 96}, {2, 40}})
    view->setColumnWidth(column, width);
  connect(view->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& row) {
            if (row.isValid()) run_.choose(row.row());
          });
  connect(&run_.table(), &CallTable::rowsInserted, view, [view] {
    if (!view->currentIndex().isValid() && !view->underMouse()) view->scrollToBottom();
  });
  connect(&run_, &ProgramRun::rowDecided, view, [view](int row) {
    view->selectRow(row);
    view->scrollTo(view->currentIndex(), QAbstractItemView::PositionAtCenter);
  });
  return view;
}

void ProgramPanel::showEvent(QShowEvent* /*event*/) { command_->setFocus(); }

void ProgramPanel::browseFor(QLineEdit* line) {
  askForFiles(window(), tr("Choose the program or the script"), false,
              [this, line](const QStringList& paths) {
                if (line == command_ && port_->text().isEmpty())
                  folder_->setText(QFileInfo(paths.front()).absolutePath());
                line->setText(commandFor(paths.front(), folder_->text()));
              });
}

void ProgramPanel::propose(const QStringList& programs) {
  folder_->setText(QFileInfo(programs.front()).absolutePath());
  command_->setText(commandFor(QFileInfo(programs.front()).absoluteFilePath(), folder_->text()));
  port_->setText(programs.size() > 1 ? commandFor(QFileInfo(programs[1]).absoluteFilePath(), folder_->text())
                                     : "");
}

void ProgramPanel::runOrStop() {
  if (run_.isRunning()) return run_.stop();
  try {
    const ProgramSetup setup{command_->text().trimmed(), port_->text().trimmed(), folder_->text(),
                             QProcess::splitCommand(results_->text())};
    if (!setup.port.isEmpty() && !setup.results.empty() && setup.results.size() != 2)
      throw InputError("Name two results, A's and B's, with a space between them.");
    run_.start(setup);
  } catch (const InputError& error) {
    status_->setText("⚠ " + qs(error.what()));
    status_->show();
  }
}

void ProgramPanel::refresh() {
  const bool hasPort = !port_->text().trimmed().isEmpty();
  resultsRow_->setEnabled(hasPort);
  start_->setText(run_.isRunning() ? tr("Stop") : (hasPort ? tr("Run in lockstep") : tr("Run")));
  start_->setIcon(iconNamed(run_.isRunning() ? "stop-fill" : "play-fill", Qt::white));
  status_->setText(run_.status());
  status_->setVisible(!run_.status().isEmpty());
}

}  // namespace fftscope::ui
