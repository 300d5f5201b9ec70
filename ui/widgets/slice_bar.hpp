#pragma once

#include <QCheckBox>
#include <QLabel>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

class MarkedSlider;

/// One slider for each axis that the panels do not span, with a mark at the worst slice.
class SliceBar : public QWidget {
  Q_OBJECT

 public:
  explicit SliceBar(Workspace& workspace);
  void setSuppressed(bool suppressed);

 private:
  struct Control {
    QLabel* label;
    MarkedSlider* slider;
  };

  void refresh();

  Workspace& workspace_;
  /// By axis.
  std::vector<Control> controls_;
  QCheckBox* combine_ = new QCheckBox;
  bool isSuppressed_ = false;
};

}  // namespace fftscope::ui
