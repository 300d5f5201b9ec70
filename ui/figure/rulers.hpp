#pragma once

#include <QPainter>

#include "core/render/frame.hpp"
#include "core/render/raster.hpp"

/// Axes and colour bars. They are drawn with the painter's pen and font.
namespace fftscope::ui {

/// Under or to the left of `picture`: the axis's name, and positions counted from its origin.
void paintAxis(QPainter& painter, const QRect& picture, Qt::Orientation orientation,
               const AxisMapping& mapping, const Frame& frame, int axis);

/// A wide bar has its numbers below, and a tall one to its right.
void paintColourBar(QPainter& painter, const QRect& bar, const Ramp& ramp, double unit);

/// The numbers of a line plot, to the left of it.
void paintValueAxis(QPainter& painter, const QRect& picture, const Ramp& ramp, double unit);

/// Reading upwards, in the middle of `area`.
void paintUpright(QPainter& painter, const QRect& area, const QString& text);

}  // namespace fftscope::ui
