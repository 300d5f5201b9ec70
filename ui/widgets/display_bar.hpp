#pragma once

#include <QToolButton>

#include "ui/commands/commands.hpp"

namespace fftscope::ui {

/// The components, the log scale, the colours and the contrast of whatever is shown.
class DisplayBar : public QWidget {
  Q_OBJECT

 public:
  DisplayBar(Workspace& workspace, Commands& commands);

 private:
  void fillContrastMenu(QMenu& menu, const Commands& commands);

  Workspace& workspace_;
  std::vector<QToolButton*> components_;
};

/// Why a component cannot be shown; empty if it can.
QString obstacleToComponent(const Scene& scene, Component component);

/// These are of k-space where that stands beside an image, and otherwise of every picture. Nothing if no
/// picture could have a log scale, and then there is none to toggle.
std::optional<bool> hasLogScale(const Workspace& workspace);
void toggleLogScale(Workspace& workspace);

}  // namespace fftscope::ui
