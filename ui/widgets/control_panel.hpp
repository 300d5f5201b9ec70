#pragma once

#include <QScrollArea>
#include <QTabBar>

#include "ui/widgets/axis_panel.hpp"
#include "ui/widgets/convention_form.hpp"
#include "ui/widgets/experiment_form.hpp"
#include "ui/widgets/kspace_tools.hpp"
#include "ui/widgets/scan_tools.hpp"

namespace fftscope::ui {

/// The axes of what is viewed, or else the experiment, and below either the tools for k-space.
class ControlPanel : public QScrollArea {
  Q_OBJECT

 public:
  ControlPanel(Workspace& workspace, Finder& finder);

  [[nodiscard]] ExperimentForm& form() const { return *form_; }
  [[nodiscard]] QSize sizeHint() const override { return {minimumWidth(), 400}; }

  /// Changes the filter that is on, or else an experiment's step or kernel. False if there is neither.
  bool nudge(int direction);
  /// Opens the control that states an option such as "--norm".
  void offer(const QString& option);

 private:
  void refresh();

  Workspace& workspace_;
  AxisPanel* axes_;
  QWidget* experiment_ = new QWidget;
  ExperimentForm* form_;
  ConventionForm* conventions_;
  QTabBar* tabs_ = new QTabBar;
  KspaceTools* tools_;
  ScanTools* scan_;
};

}  // namespace fftscope::ui
