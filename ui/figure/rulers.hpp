#pragma once

#include <QPainter>

#include "ui/model/scene.hpp"

/// Axes and colour bars. They are drawn with the painter's pen and font.
namespace fftscope::ui {

enum class Ticks { indices, physical };

/// A verdict names elements by their indices, so its pictures do too.
inline Ticks ticksOf(const Scene& scene) { return scene.comparison ? Ticks::indices : Ticks::physical; }

/// "mm", "cycles/mm".
QString unitText(const AxisLabel& label);
/// 1, 2 or 5 times a power of ten, and at least `least`.
double roundStep(double least);
int widestTick(const QFontMetrics& font, const PictureAxis& axis, Ticks ticks);

/// Under or to the left of `picture`: the axis's name, and positions counted from its origin.
void paintAxis(QPainter& painter, const QRect& picture, Qt::Orientation orientation,
               const AxisMapping& mapping, const PictureAxis& axis, Ticks ticks);

/// A wide bar has its numbers below, and a tall one to its right.
void paintColourBar(QPainter& painter, const QRect& bar, const Ramp& ramp, double unit);

/// The numbers of a line plot, to the left of it.
void paintValueAxis(QPainter& painter, const QRect& picture, const Ramp& ramp, double unit);

}  // namespace fftscope::ui
