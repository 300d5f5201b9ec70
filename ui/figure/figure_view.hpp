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
  [[nodiscard]] QImage activePicture() const;
  void zoomBy(double factor);
  /// In eighths of a panel.
  void panBy(QPoint steps);
  void moveCursorBy(QPoint samples);
  void zoomToSamples(double pixelsPerSample);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  enum class Drag { none, pan, contrast, select, erase, locate, bar };

  [[nodiscard]] QFont labelFont() const;
  [[nodiscard]] std::optional<Cell> cellOf(std::size_t tile) const;
  [[nodiscard]] std::optional<Cell> cellAt(QPointF point) const;
  /// The cell whose colour bar is under the point, if that can be dragged.
  [[nodiscard]] std::optional<Cell> barAt(QPointF point) const;
  [[nodiscard]] Cursor cursorAt(const Cell& cell, QPointF point) const;
  /// An edit of the coil and slice under the point, with that point in it. Nothing outside the data.
  [[nodiscard]] std::optional<Edit> editAt(const Cell& cell, QPointF point) const;
  [[nodiscard]] bool canEdit(const Cell& cell) const;
  /// Moves the other two of three planes to the point.
  void locate(const Cell& cell, QPointF point);
  void stretchScale(const Cell& cell, QPointF from, QPointF to);
  void followWithWave(const Cell& cell, const Cursor& cursor);
  void erase(const Cell& cell, QPointF from, QPointF to);

  Workspace& workspace_;
  FigurePainter painter_;
  Drag drag_ = Drag::none;
  std::size_t dragTile_ = 0;
  QPointF pressed_;
  QPointF last_;
  Cursor anchor_;
};

}  // namespace fftscope::ui
