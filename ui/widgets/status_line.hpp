#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QStatusBar>
#include <QToolButton>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// The values under the cursor, the timings, and while work goes on, its progress and Cancel.
class StatusLine : public QStatusBar {
  Q_OBJECT

 public:
  explicit StatusLine(Workspace& workspace);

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
