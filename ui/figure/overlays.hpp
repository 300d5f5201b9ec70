#pragma once

#include <QPainter>

#include "ui/model/scene.hpp"

/// What is drawn over a picture. The painter's origin is the picture's corner, and it clips to it.
namespace fftscope::ui {

/// The region of a local cause, and rings round its elements.
void paintMarks(QPainter& painter, const Scene& scene, const Mapping& mapping);

/// Each sample's value, once samples are large enough to hold it.
void paintNumbers(QPainter& painter, const Plane& plane, const Ramp& ramp, double unit,
                  const Mapping& mapping);

/// The numbers of a montage's pictures, where three planes cross, the path of a scan, and what a search
/// found.
void paintGuides(QPainter& painter, const Tile& tile, const ViewSettings& viewSettings,
                 const Mapping& mapping);

/// `letters` are as in Tile.
void paintOrientation(QPainter& painter, const QRectF& area, const QString& letters);

/// Draws nothing unless the picture is in space and its spacing is known.
void paintScaleBar(QPainter& painter, const PictureAxis& axis, const Mapping& mapping);

void paintCursor(QPainter& painter, const ViewSettings& viewSettings, const Mapping& mapping);

/// A vector as a line through the least and the greatest value under each pixel.
void paintLine(QPainter& painter, const Panel& panel, const Ramp& ramp, const Mapping& mapping,
               const QColor& colour);

/// A short text on a plate.
void paintNotice(QPainter& painter, const QRectF& area, const QString& text,
                 Qt::Alignment place = Qt::AlignCenter);

}  // namespace fftscope::ui
