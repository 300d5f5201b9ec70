#include "ui/figure/overlays.hpp"

#include "ui/figure/rulers.hpp"
#include "ui/look/theme.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

QRectF pixelsOf(const Rectangle& samples, const Mapping& mapping) {
  return {QPointF(mapping.x.pixel(samples.left), mapping.y.pixel(samples.top)),
          QPointF(mapping.x.pixel(samples.right), mapping.y.pixel(samples.bottom))};
}

/// Light on dark, so that it shows on any colour.
void outline(QPainter& painter, const QColor& colour, const std::function<void()>& draw) {
  painter.setBrush(Qt::NoBrush);
  for (const QPen& pen : {QPen(QColor(0, 0, 0, 150), 3), QPen(colour, 1.5)}) {
    painter.setPen(pen);
    draw();
  }
}

/// The stretches of the screen that a range of indices covers: two, if centring has cut it.
std::vector<std::pair<Index, Index>> shownRanges(const Frame& frame, const Region& region, int axis) {
  if (axis < 0) return {{0, 1}};
  const Index length = frame.shape()[axis];
  const Index count = region.last[axis] - region.first[axis] + 1;
  const Index first = count == length ? 0 : (region.first[axis] + frame.position_of(0)[axis]) % length;
  if (first + count <= length) return {{first, first + count}};
  return {{first, length}, {0, first + count - length}};
}

}  // namespace

void paintMarks(QPainter& painter, const Scene& scene, const Mapping& mapping) {
  if (!scene.region) return;
  const Column& column = scene.columns.front();
  const Frame& frame = column.frame;
  const Region& region = *scene.region;
  const auto inSlice = [&](const auto& covers) {
    return std::ranges::all_of(frame.slice_axes(),
                               [&](int axis) { return axis == column.combined_axis || covers(axis); });
  };
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Index point : region.points) {
    const Shape position = frame.position_of(point);
    if (!inSlice([&](int axis) { return position[axis] == column.slice[axis]; })) continue;
    const QPointF centre(mapping.x.pixel(position[frame.column_axis()] + 0.5),
                         mapping.y.pixel(frame.is_vector() ? 0.5 : position[frame.row_axis()] + 0.5));
    const double radius = std::max(9.0, 0.9 * mapping.finest_scale());
    outline(painter, faultColour, [&] {
      frame.is_vector() ? painter.drawRect(QRectF(centre.x() - radius / 2, 2, radius, mapping.y.pixels - 4))
                        : painter.drawEllipse(centre, radius, radius);
    });
  }
  const auto covers = [&](int axis) {
    return std::ranges::any_of(shownRanges(frame, region, axis), [&](const auto& range) {
      return range.first <= column.slice[axis] && column.slice[axis] < range.second;
    });
  };
  if (!region.points.empty() || !inSlice(covers)) return;
  for (const auto& rows : shownRanges(frame, region, frame.row_axis())) {
    for (const auto& columns : shownRanges(frame, region, frame.column_axis())) {
      const QRectF box = pixelsOf({rows.first, columns.first, rows.second, columns.second}, mapping);
      outline(painter, faultColour, [&] { painter.drawRect(box.adjusted(1, 1, -1, -1)); });
    }
  }
}

void paintNumbers(QPainter& painter, const Plane& plane, const Ramp& ramp, double unit,
                  const Mapping& mapping) {
  const QFontMetrics font = painter.fontMetrics();
  const auto digits = static_cast<int>(std::min(7.0, mapping.x.scale / font.horizontalAdvance('8') - 5));
  if (digits < 2 || mapping.y.scale < font.height()) return;
  const auto visible = [](const AxisMapping& axis) {
    return std::pair(std::max<Index>(0, static_cast<Index>(axis.sample(0))),
                     std::min(axis.samples, static_cast<Index>(axis.sample(axis.pixels)) + 1));
  };
  const auto [top, bottom] = visible(mapping.y);
  const auto [left, right] = visible(mapping.x);
  for (Index row = top; row < bottom; ++row) {
    for (Index column = left; column < right; ++column) {
      const double value = plane.at(row, column);
      const Rgb ground = std::isfinite(value) ? palette_of(ramp.map).at(static_cast<std::size_t>(
                                                    255 * std::clamp(ramp.position(value), 0.0, 1.0)))
                                              : non_finite_colour;
      const QString number = qs(format_number(value * unit, digits));
      const QRectF place = painter.boundingRect(pixelsOf({row, column, row + 1, column + 1}, mapping),
                                                Qt::AlignCenter, number);
      // A number that the edge cuts would read as another one.
      if (!QRectF(0, 0, mapping.x.pixels, mapping.y.pixels).contains(place)) continue;
      painter.setPen(qGray(ground) > 130 ? Qt::black : Qt::white);
      painter.drawText(place, Qt::AlignCenter, number);
    }
  }
}

void paintGuides(QPainter& painter, const Tile& tile, const ViewSettings& viewSettings,
                 const Mapping& mapping) {
  const PictureMap& map = tile.map;
  const QRectF whole(0, 0, mapping.x.pixels, mapping.y.pixels);
  const auto centreOf = [&](double row, double column) {
    return QPointF(mapping.x.pixel(column + 0.5), mapping.y.pixel(row + 0.5));
  };
  const bool labelsFit = map.columns.length * mapping.x.scale > 3 * painter.fontMetrics().height();
  for (Index i = 0; map.montage.axis >= 0 && labelsFit && i < map.montage.length; ++i) {
    const Index top = i / map.across * map.rows.length;
    const Index left = i % map.across * map.columns.length;
    const QRectF area =
        pixelsOf({top, left, top + map.rows.length, left + map.columns.length}, mapping) & whole;
    const QString number = QString::number(map.montage.number(i));
    if (area.height() > 2 * painter.fontMetrics().height() &&
        area.width() > 2 * painter.fontMetrics().height())
      paintNotice(painter, area, i == 0 ? qs(map.montage.label.name) + " " + number : number,
                  Qt::AlignLeft | Qt::AlignTop);
  }
  painter.setRenderHint(QPainter::Antialiasing);
  if (const QPointF at =
          tile.crossing ? centreOf(tile.crossing->row, tile.crossing->column) : QPointF(-1, -1);
      whole.contains(at)) {
    // Only the ends are drawn, which leaves the anatomy free.
    const double stub = std::min(whole.width(), whole.height()) / 8;
    painter.setPen(QPen(QColor(0x35d0ff), 1.2));
    painter.drawLines(
        {QLineF(0, at.y(), stub, at.y()), QLineF(whole.right() - stub, at.y(), whole.right(), at.y()),
         QLineF(at.x(), 0, at.x(), stub), QLineF(at.x(), whole.bottom() - stub, at.x(), whole.bottom())});
  }
  QPolygonF path;
  for (const auto& [row, column] : tile.path) path << centreOf(row, column);
  if (!path.empty()) {
    outline(painter, QColor(0xff6a3d), [&] {
      painter.drawPolyline(path);
      painter.drawEllipse(path.back(), 3, 3);
    });
  }
  if (const auto place = viewSettings.finding && tile.showsStored
                             ? map.place_of(viewSettings.finding->position)
                             : std::nullopt) {
    const double radius = std::max(10.0, 0.9 * mapping.finest_scale());
    outline(painter, faultColour,
            [&] { painter.drawEllipse(centreOf(place->first, place->second), radius, radius); });
  }
}

void paintOrientation(QPainter& painter, const QRectF& area, const QString& letters) {
  if (std::min(area.width(), area.height()) < 5 * painter.fontMetrics().height()) return;
  const std::array<Qt::Alignment, 4> edges{Qt::AlignLeft | Qt::AlignVCenter,
                                           Qt::AlignRight | Qt::AlignVCenter, Qt::AlignTop | Qt::AlignHCenter,
                                           Qt::AlignBottom | Qt::AlignHCenter};
  for (qsizetype edge = 0; edge < letters.size(); ++edge)
    paintNotice(painter, area, letters.at(edge), edges.at(edge));
}

void paintScaleBar(QPainter& painter, const PictureAxis& axis, const Mapping& mapping) {
  if (!axis.label.spacing || axis.label.unit.empty() || axis.is_frequency || mapping.y.samples == 1) return;
  const double pixelsPerUnit = mapping.x.scale / *axis.label.spacing;
  const double length = roundStep(mapping.x.pixels / 9 / pixelsPerUnit);
  const QString text = qs(format_number(length, 5)) + " " + unitText(axis.label);
  const double line = painter.fontMetrics().height();
  const double width =
      std::max<double>(length * pixelsPerUnit, painter.fontMetrics().horizontalAdvance(text)) + line / 2;
  const QRectF plate(mapping.x.pixels - width - 3, mapping.y.pixels - 1.5 * line - 3, width, 1.5 * line);
  if (plate.top() < line || plate.left() < 0) return;
  painter.fillRect(plate, QColor(0, 0, 0, 150));
  painter.fillRect(QRectF(plate.center().x() - length * pixelsPerUnit / 2, plate.bottom() - 0.4 * line,
                          length * pixelsPerUnit, 0.2 * line),
                   Qt::white);
  painter.setPen(Qt::white);
  painter.drawText(plate, Qt::AlignHCenter | Qt::AlignTop, text);
}

void paintCursor(QPainter& painter, const ViewSettings& viewSettings, const Mapping& mapping) {
  if (viewSettings.selection)
    outline(painter, Qt::white, [&] { painter.drawRect(pixelsOf(*viewSettings.selection, mapping)); });
  if (!viewSettings.cursor) return;
  const QRectF sample = pixelsOf({viewSettings.cursor->row, viewSettings.cursor->column,
                                  viewSettings.cursor->row + 1, viewSettings.cursor->column + 1},
                                 mapping);
  const QRectF hole = sample.adjusted(-4, -4, 4, 4);
  const QPointF centre = sample.center();
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setPen(QColor(120, 190, 255, 170));
  if (mapping.y.samples == 1) return painter.drawLine(QLineF(centre.x(), 0, centre.x(), mapping.y.pixels));
  painter.drawLines({QLineF(0, centre.y(), hole.left(), centre.y()),
                     QLineF(hole.right(), centre.y(), mapping.x.pixels, centre.y()),
                     QLineF(centre.x(), 0, centre.x(), hole.top()),
                     QLineF(centre.x(), hole.bottom(), centre.x(), mapping.y.pixels)});
}

void paintLine(QPainter& painter, const Panel& panel, const Ramp& ramp, const Mapping& mapping,
               const QColor& colour) {
  // An exported figure has several dots to each of the layout's pixels.
  const double dots = std::max(1.0, painter.worldTransform().m11());
  const Plane::Level& level = panel.front().level_for(0, 1 / (mapping.x.scale * dots));
  const auto levelIndex = &level - panel.front().levels().data();
  const double block = std::ldexp(1.0, level.column_shift);
  const auto first =
      std::clamp<Index>(static_cast<Index>(mapping.x.sample(0) / block) - 1, 0, level.width - 1);
  const Index count =
      std::min(level.width, static_cast<Index>(mapping.x.sample(mapping.x.pixels) / block) + 2) - first;
  std::array<std::vector<float>, 2> bounds;
  for (std::size_t side = 0; side < 2; ++side) {
    bounds.at(side).resize(count);
    panel[side].read(panel[side].levels()[levelIndex], 0, first, count, bounds.at(side).data());
  }
  QPolygonF line;
  for (Index i = 0; i < count; ++i) {
    const double x = mapping.x.pixel(std::min<double>((first + i + 0.5) * block, mapping.x.samples - 0.5));
    if (!std::isfinite(bounds[0][i] + bounds[1][i])) {
      const double width = std::max(1.0, block * mapping.x.scale);
      painter.fillRect(QRectF(x - width / 2, 0, width + 1, mapping.y.pixels), QColor(non_finite_colour));
      continue;
    }
    for (const auto& bound : bounds)
      line << QPointF(x, 2 + (1 - std::clamp(ramp.position(bound[i]), -1.0, 2.0)) * (mapping.y.pixels - 5));
  }
  painter.setRenderHint(QPainter::Antialiasing, block == 1);
  painter.setPen(QPen(colour, 0));
  painter.drawPolyline(line);
  if (mapping.x.scale < 8) return;
  painter.setPen(QPen(colour, 5, Qt::SolidLine, Qt::RoundCap));
  painter.drawPoints(line);
}

void paintNotice(QPainter& painter, const QRectF& area, const QString& text, Qt::Alignment place) {
  const QRectF plate =
      painter.boundingRect(area.adjusted(3, 0, -3, 0), static_cast<int>(place), text).adjusted(-3, 0, 3, 0);
  painter.fillRect(plate, QColor(0, 0, 0, 170));
  painter.setPen(Qt::white);
  painter.drawText(plate, Qt::AlignCenter, text);
}

}  // namespace fftscope::ui
