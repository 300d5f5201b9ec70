#pragma once

#include <QWidget>

#include "ui/figure/figure_painter.hpp"
#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// The panels, and everything that the mouse does on them.
class FigureView : public QWidget {
  Q_OBJECT

 public:
  explicit FigureView(Workspace& workspace);

  [[nodiscard]] std::vector<Cell> cells() const;
  void zoomBy(double factor);
  void zoomToSamples(double pixelsPerSample);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  enum class Drag { none, pan, contrast, select, erase };

  [[nodiscard]] QFont labelFont() const;
  [[nodiscard]] std::optional<Cell> cellOf(std::size_t tile) const;
  [[nodiscard]] std::optional<Cell> cellAt(QPointF point) const;
  [[nodiscard]] Cursor cursorAt(const Cell& cell, QPointF point) const;
  [[nodiscard]] Frequency frequencyAt(const Cell& cell, QPointF point) const;
  void erase(const Cell& cell, QPointF from, QPointF to);

  Workspace& workspace_;
  FigurePainter painter_;
  Drag drag_ = Drag::none;
  std::size_t dragTile_ = 0;
  QPointF last_;
  Cursor anchor_;
};

}  // namespace fftscope::ui
