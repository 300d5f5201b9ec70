#pragma once

#include "ui/model/workspace.hpp"
#include "ui/plots/plot.hpp"

namespace fftscope::ui {

/// Histograms of the active column's values in A and B, with two handles that set its contrast.
class ContrastPlot : public Plot {
 public:
  explicit ContrastPlot(Workspace& workspace);

  /// `histograms` are over positions on `automatic`.
  void setHistograms(const std::vector<Curve>& histograms, const Ramp& automatic, double unit);

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;

 private:
  [[nodiscard]] Contrast contrast() const;
  void placeHandles();

  Workspace& workspace_;
  std::array<QCPItemStraightLine*, 2> handles_{new QCPItemStraightLine(this), new QCPItemStraightLine(this)};
  bool dragsHigh_ = false;
};

}  // namespace fftscope::ui
