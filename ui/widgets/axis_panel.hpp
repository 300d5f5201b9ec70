#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

#include "ui/model/finder.hpp"

namespace fftscope::ui {

class AxisRow;

/// What the viewed array is, and one row for each of its axes that says how it is shown.
class AxisPanel : public QWidget {
  Q_OBJECT

 public:
  AxisPanel(Workspace& workspace, Finder& finder);

 private:
  QLayout* orientationButtons();
  QLayout* searchButtons(Finder& finder);
  void refresh();
  void refreshButtons();

  Workspace& workspace_;

  QComboBox* domain_ = new QComboBox;
  QCheckBox* centred_ = new QCheckBox(tr("Centred"));
  QComboBox* shown_ = new QComboBox;
  QGridLayout* grid_ = new QGridLayout;
  /// By axis. They are made as they are first needed.
  std::vector<AxisRow*> rows_;
  QToolButton* planes_;
  QToolButton* rotate_;
  QToolButton* transpose_;
  QWidget* search_ = new QWidget;
};

}  // namespace fftscope::ui
