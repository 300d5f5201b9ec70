#pragma once

#include <QComboBox>
#include <QGridLayout>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// The controls of one axis, in two rows of a grid: its name, use, transform and flip, and below them its
/// slider.
class AxisRow : public QObject {
  Q_OBJECT

 public:
  AxisRow(Workspace& workspace, int axis, QGridLayout& grid);

  void refresh();

 private:
  void addRoleMenu();
  [[nodiscard]] QString obstacleTo(AxisUse use) const;

  Workspace& workspace_;
  int axis_;
  QToolButton* name_;
  QComboBox* use_ = new QComboBox;
  QToolButton* fourier_;
  QToolButton* flip_;
  QWidget* sliderRow_ = new QWidget;
  QToolButton* play_;
  QSlider* slider_ = new QSlider(Qt::Horizontal);
  QSpinBox* number_ = new QSpinBox;
};

}  // namespace fftscope::ui
