#pragma once

#include <QLabel>
#include <QToolButton>

#include "ui/model/workspace.hpp"

class QCPItemStraightLine;

namespace fftscope::ui {

class Plot;

/// The difference at every step of a series, under what rounding explains. A click shows that step.
class TimelinePanel : public QWidget {
  Q_OBJECT

 public:
  explicit TimelinePanel(Workspace& workspace);

 private:
  void redraw();
  void markStep();
  void choose(const QMouseEvent* event);

  Workspace& workspace_;
  SeriesModel& model_;
  QLabel* step_;
  QToolButton* follow_;
  Plot* plot_;
  /// Where the shown step is. The plot owns it.
  QCPItemStraightLine* cursor_ = nullptr;
};

}  // namespace fftscope::ui
