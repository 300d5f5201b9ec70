#include "ui/figure/figure_painter.hpp"

#include "ui/figure/overlays.hpp"
#include "ui/figure/rulers.hpp"
#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace fftscope::ui {

const Tile& FigurePainter::counterpart(const Tile& tile) const {
  if (tile.row == Row::difference || !scene_->columns[tile.column].subject.has_difference()) return tile;
  return *std::ranges::find_if(scene_->tiles, [&](const Tile& other) {
    return other.column == tile.column && other.row == (tile.row == Row::a ? Row::b : Row::a);
  });
}

void FigurePainter::paint(QPainter& painter, const ScenePtr& scene, const Look& look,
                          const std::vector<Cell>& cells, const QPalette& palette, double density) {
  if (std::exchange(scene_, scene) != scene) rasters_.clear();
  for (const Cell& cell : cells) {
    const Tile& own = scene->tiles[cell.tile];
    const Tile& tile = look.flipped ? counterpart(own) : own;
    const Mapping mapping = cell.mapping(*scene, look.viewport);
    const QRectF whole(QPointF(), cell.picture.size());
    painter.save();
    painter.translate(cell.picture.topLeft());
    painter.setClipRect(whole);
    paintPicture(painter, look, cell, tile, palette, density);
    if (look.wiping && &counterpart(tile) != &tile) {
      const double edge = whole.width() * (look.cursor ? look.cursor->across : 0.5);
      painter.setClipRect(whole.adjusted(edge, 0, 0, 0));
      paintPicture(painter, look, cell, counterpart(tile), palette, density);
      painter.setClipRect(whole);
      painter.fillRect(QRectF(edge - 1, 0, 2, whole.height()), Qt::white);
      const double line = painter.fontMetrics().height();
      paintNotice(painter, {edge - 3 * line, line / 2, 6 * line, line},
                  tile.row == Row::a ? "A | B" : "B | A");
    }
    if (tile.row == Row::difference) paintMarks(painter, *scene, mapping);
    if (!tile.notice.isEmpty()) paintNotice(painter, whole, tile.notice);
    paintCursor(painter, look, mapping);
    painter.restore();
    paintLabels(painter, look, cell, tile, palette);
  }
}

void FigurePainter::paintPicture(QPainter& painter, const Look& look, const Cell& cell, const Tile& tile,
                                 const QPalette& palette, double density) {
  const Panel& panel = scene_->panel(tile);
  const Ramp ramp = look.rampOf(*scene_, tile);
  const QRectF whole(QPointF(), cell.picture.size());
  if (scene_->columns[tile.column].frame.is_vector() && panel.size() == 2) {
    painter.fillRect(whole, palette.base());
    return paintLine(painter, panel, ramp, cell.mapping(*scene_, look.viewport),
                     rowColour(static_cast<int>(tile.row)));
  }
  const Mapping fine = cell.mapping(*scene_, look.viewport, density);
  const std::array key{fine.x.start,  fine.y.start, fine.x.scale, fine.y.scale, fine.x.pixels,
                       fine.y.pixels, ramp.knee,    ramp.low,     ramp.high};
  Kept& kept = rasters_[&tile];
  if (kept.key != key)
    kept = {key, rasterize(std::span(panel).first(panel.size() == 2 ? 1 : panel.size()), ramp, fine)};
  const Raster& raster = kept.raster;
  painter.drawImage(whole, QImage(reinterpret_cast<const uchar*>(raster.pixels.data()), raster.width,
                                  raster.height, QImage::Format_ARGB32_Premultiplied));
  if (panel.size() == 1)
    paintNumbers(painter, panel.front(), ramp, scene_->scale(tile).unit,
                 cell.mapping(*scene_, look.viewport));
}

void FigurePainter::paintLabels(QPainter& painter, const Look& look, const Cell& cell, const Tile& tile,
                                const QPalette& palette) const {
  const Column& column = scene_->columns[tile.column];
  const Frame frame = column.subject.has_difference() ? column.frame : Frame(scene_->values(tile));
  const Mapping mapping = cell.mapping(*scene_, look.viewport);
  const Ramp ramp = look.rampOf(*scene_, tile);
  const double unit = scene_->scale(tile).unit;
  painter.save();
  painter.setPen(palette.color(QPalette::Mid));
  painter.drawRect(QRectF(cell.picture).adjusted(-0.5, -0.5, 0.5, 0.5));
  painter.setPen(palette.color(QPalette::PlaceholderText));
  if (cell.hasXAxis) paintAxis(painter, cell.picture, Qt::Horizontal, mapping.x, frame, frame.column_axis());
  if (cell.hasYAxis && !frame.is_vector())
    paintAxis(painter, cell.picture, Qt::Vertical, mapping.y, frame, frame.row_axis());
  if (frame.is_vector()) paintValueAxis(painter, cell.picture, ramp, unit);
  if (!cell.bar.isEmpty() && !scene_->scale(tile).is_blank) paintColourBar(painter, cell.bar, ramp, unit);

  QFont bold = painter.font();
  bold.setBold(true);
  painter.setFont(bold);
  painter.setPen(palette.color(QPalette::WindowText));
  QString title = cell.inTable ? qs(column.title) : tile.title;
  const bool namesComponent = !cell.inTable && tile.column != scene_->inputColumn &&
                              column.subject.has_difference() && column.subject.a.is_complex();
  if (namesComponent) title += " · " + qs(column.title).toLower();
  if (!cell.title.isEmpty())
    painter.drawText(cell.title, Qt::AlignCenter,
                     painter.fontMetrics().elidedText(title, Qt::ElideMiddle, cell.title.width()));
  if (!cell.rowTitle.isEmpty()) {
    // The side choosers above give the whole name.
    const bool fits = painter.fontMetrics().horizontalAdvance(tile.title) <= cell.rowTitle.height();
    paintUpright(painter, cell.rowTitle, fits ? tile.title : tile.brief);
  }
  painter.restore();
}

}  // namespace fftscope::ui
