#pragma once

#include <QComboBox>
#include <QMenu>
#include <QToolButton>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// The component, the colour map, the log scale and the contrast of whatever is shown.
class DisplayBar : public QWidget {
  Q_OBJECT

 public:
  explicit DisplayBar(Workspace& workspace);

 private:
  void fillContrastMenu(QMenu& menu);
  void refresh();

  Workspace& workspace_;
  std::map<Component, QToolButton*> components_;
  QComboBox* map_ = new QComboBox;
  QToolButton* log_;
};

/// Why a component cannot be shown; empty if it can.
QString obstacleToComponent(const Scene& scene, Component component);

/// Of k-space where that stands beside an image, and otherwise of every picture.
void toggleLogScale(Workspace& workspace);

}  // namespace fftscope::ui
