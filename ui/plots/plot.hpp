#pragma once

#include <qcustomplot.h>

#include "core/view/render/profiles.hpp"

namespace fftscope::ui {

/// A QCustomPlot in the colours of the theme.
class Plot : public QCustomPlot {
 public:
  Plot(const QString& name, const QString& xLabel, const QString& yLabel);

  /// An axis of counts has ticks only at whole numbers.
  enum class Ticks { any, whole };

  static void makeLinear(QCPAxis* axis, Ticks ticks = Ticks::any);
  static void makeLogarithmic(QCPAxis* axis);
  /// Stretches an axis about its middle on the screen.
  static void widen(QCPAxis* axis, double factor);
  QCPGraph* addCurve(const Curve& curve, const QColor& colour, const QString& title = {},
                     Qt::PenStyle style = Qt::SolidLine);
  /// Fits the axes round the data with a little room, and draws.
  void fit();
  [[nodiscard]] QSize sizeHint() const override { return {200, 150}; }

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void restyle();
};

}  // namespace fftscope::ui
