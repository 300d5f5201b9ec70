#pragma once

#include <QComboBox>
#include <QTimer>

#include "ui/plots/contrast_plot.hpp"

namespace fftscope::ui {

/// The plots that follow the pointer: a profile through it, the value histograms, and the selected region.
class Probe : public QWidget {
  Q_OBJECT

 public:
  explicit Probe(Workspace& workspace);

  [[nodiscard]] ContrastPlot* contrastPlot() const { return contrast_; }
  [[nodiscard]] bool busy() const { return pause_.isActive() || job_.busy(); }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void measure();

  Workspace& workspace_;
  QComboBox* kind_;
  Plot* profile_ = new Plot("profile", "", "");
  QLabel* region_;
  ContrastPlot* contrast_;
  QTimer pause_;
  LatestJob job_;
};

}  // namespace fftscope::ui
