#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QStatusBar>
#include <QToolButton>

#include "ui/model/machine_list.hpp"
#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// The values under the cursor, the timings, the links to other machines, and while work goes on, its
/// progress and Cancel.
class StatusLine : public QStatusBar {
  Q_OBJECT

 public:
  StatusLine(Workspace& workspace, const MachineList& machines);

 Q_SIGNALS:
  void machinesWanted();

 private:
  void refreshReadout();
  void refreshProgress();

  Workspace& workspace_;
  QLabel* readout_;
  QLabel* timings_;
  QProgressBar* progress_ = new QProgressBar;
  QToolButton* cancel_ = new QToolButton;
};

}  // namespace fftscope::ui
