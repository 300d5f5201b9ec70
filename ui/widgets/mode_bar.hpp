#pragma once

#include <QToolButton>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// View, Compare and Experiment.
class ModeBar : public QWidget {
  Q_OBJECT

 public:
  explicit ModeBar(Workspace& workspace);

  void choose(WindowMode mode);

 Q_SIGNALS:
  /// Compare was chosen, and there is nothing to compare with yet.
  void resultsWanted();

 private:
  void refresh();

  Workspace& workspace_;
  std::map<WindowMode, QToolButton*> buttons_;
};

/// In Compare: the verdict, or the measures.
class CompareSwitch : public QWidget {
  Q_OBJECT

 public:
  explicit CompareSwitch(Workspace& workspace);

 private:
  void refresh();

  Workspace& workspace_;
  QToolButton* verdict_;
  QToolButton* measures_;
};

}  // namespace fftscope::ui
