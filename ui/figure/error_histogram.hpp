#pragma once

#include <QPainter>

#include "ui/model/scene.hpp"

namespace fftscope::ui {

/// How many elements differ by how much, on logarithmic axes, in units of the limit. What exceeds that has
/// colour.
void paintErrorHistogram(QPainter& painter, const QRect& area, const Scene& scene, const QPalette& palette);

}  // namespace fftscope::ui
