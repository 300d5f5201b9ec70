#pragma once

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableView>

#include "ui/commands/commands.hpp"
#include "ui/program/program_run.hpp"

namespace fftscope::ui {

/// A command, a folder and Run, above the table of calls.
class ProgramPanel : public QWidget {
  Q_OBJECT

 public:
  ProgramPanel(ProgramRun& run, Commands& commands);

  /// Fills in the commands for one or two programs. It runs nothing.
  void propose(const QStringList& programs);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  QLayout* field(QLineEdit* line, const QString& label, const QString& example,
                 const std::function<void()>& browse);
  QTableView* tableView();
  void browseFor(QLineEdit* line);
  void runOrStop();
  void refresh();

  ProgramRun& run_;
  QLineEdit* command_ = new QLineEdit;
  QLineEdit* port_ = new QLineEdit;
  QLineEdit* folder_ = new QLineEdit;
  QLineEdit* results_ = new QLineEdit;
  QWidget* resultsRow_ = new QWidget;
  QPushButton* start_;
  QLabel* status_;
};

}  // namespace fftscope::ui
