#pragma once

#include <QLabel>
#include <QToolButton>

#include "ui/model/finder.hpp"

namespace fftscope::ui {

/// One line above a view: what a search has found, or else what was guessed, each with a click to act on it.
class HintBar : public QWidget {
  Q_OBJECT

 public:
  HintBar(Workspace& workspace, Finder& finder);

 private:
  void refresh();

  Workspace& workspace_;
  QLabel* sentence_;
  QToolButton* erase_;
  QToolButton* notKspace_;
  QToolButton* notRole_;
};

}  // namespace fftscope::ui
