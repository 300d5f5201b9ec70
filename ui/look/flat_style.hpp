#pragma once

#include <QProxyStyle>

namespace fftscope::ui {

/// Fusion's geometry with flat, rounded controls. The default button is filled with the accent.
class FlatStyle : public QProxyStyle {
 public:
  FlatStyle() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override;
  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                          const QWidget* widget) const override;
  int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* answer) const override;
  QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                         const QWidget* widget) const override;
};

/// A rectangle with round corners, filled, and outlined if `edge` is valid.
void paintPlate(QPainter& painter, const QRectF& area, const QColor& fill, const QColor& edge = {},
                double radius = 5);
/// White text on a coloured plate, as a side's letter is shown.
void paintBadge(QPainter& painter, const QRect& area, const QColor& fill, const QString& text,
                double radius = 4);

}  // namespace fftscope::ui
