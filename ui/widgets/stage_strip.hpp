#pragma once

#include <QComboBox>
#include <QToolButton>

#include "ui/model/workspace.hpp"
#include "ui/widgets/thumbnail_button.hpp"

namespace fftscope::ui {

/// A thumbnail of each stage with its verdict, and which of its executions to see.
class StageStrip : public QWidget {
  Q_OBJECT

 public:
  explicit StageStrip(Workspace& workspace);
  [[nodiscard]] bool busy() const { return drawing_.busy(); }

 private:
  void refresh();
  void refreshExecutions();
  void drawThumbnails();

  Workspace& workspace_;
  std::map<Stage, ThumbnailButton*> buttons_;
  QToolButton* permuted_;
  QComboBox* execution_;
  LatestJob drawing_;
};

}  // namespace fftscope::ui
