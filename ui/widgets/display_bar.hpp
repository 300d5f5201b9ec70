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

}  // namespace fftscope::ui
