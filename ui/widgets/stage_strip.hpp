#pragma once

#include <QComboBox>
#include <QToolButton>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// One button for each stage with its verdict, and the choices of what to see of it.
class StageStrip : public QWidget {
  Q_OBJECT

 public:
  explicit StageStrip(Workspace& workspace);

 Q_SIGNALS:
  void controlsWanted();

 private:
  void refresh();
  void refreshExecutions();

  Workspace& workspace_;
  std::map<Stage, QToolButton*> buttons_;
  QToolButton* origins_;
  QToolButton* explore_;
  QToolButton* permuted_;
  QComboBox* execution_ = new QComboBox;
  QComboBox* difference_ = new QComboBox;
};

}  // namespace fftscope::ui
