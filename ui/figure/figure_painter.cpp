#include "ui/figure/figure_painter.hpp"

#include "ui/figure/overlays.hpp"
#include "ui/figure/rulers.hpp"
#include "ui/look/flat_style.hpp"
#include "ui/look/theme.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// The same view, moved and stretched by less than a sample so that it holds only whole ones.
Mapping snapped(Mapping mapping) {
  for (AxisMapping* axis : {&mapping.x, &mapping.y}) {
    const double count = std::clamp<double>(std::round(axis->pixels / axis->scale), 1, axis->samples);
    axis->start = std::clamp(std::round(axis->start), 0.0, axis->samples - count);
    axis->scale = axis->pixels / count;
  }
  return mapping;
}

Mapping mappingOf(const Scene& scene, const ViewSettings& viewSettings, const Cell& cell, double density) {
  return density > 0 ? cell.mapping(scene, viewSettings) : snapped(cell.mapping(scene, viewSettings));
}

/// Shrinks the text if it is too wide for the area.
void paintFitted(QPainter& painter, const QRect& area, const QString& text) {
  const double share =
      std::min(1.0, 1.0 * area.width() / std::max(1, painter.fontMetrics().horizontalAdvance(text)));
  painter.save();
  painter.translate(QRectF(area).center());
  painter.scale(share, share);
  painter.drawText(QRectF(-area.width() / share, -area.height(), 2 * area.width() / share, 2 * area.height()),
                   Qt::AlignCenter, text);
  painter.restore();
}

struct Title {
  QString letter;
  QString text;
  /// For where the text does not fit.
  QString brief;
};

/// In the middle of `area`, after the side's letter on a plate of its colour.
void paintTitle(QPainter& painter, const QRect& area, const Title& title) {
  if (area.isEmpty()) return;
  const QFontMetrics font = painter.fontMetrics();
  const int badge = title.letter.isEmpty() ? 0 : area.height() + 4;
  const int room = area.width() - badge;
  QString text = title.text;
  for (const QString& shorter : {title.brief, title.brief.section(" · ", 0, 0)}) {
    if (!shorter.isEmpty() && font.horizontalAdvance(text) > room) text = shorter;
  }
  // A few letters of a name say less than the side's letter alone.
  text = badge > 0 && room < 8 * font.averageCharWidth() && font.horizontalAdvance(text) > room
             ? ""
             : font.elidedText(text, Qt::ElideMiddle, room);
  const int left = area.center().x() - (badge + font.horizontalAdvance(text)) / 2;
  painter.drawText(area.adjusted(left + badge - area.left(), 0, 4, 0), Qt::AlignVCenter, text);
  if (badge == 0) return;
  paintBadge(painter, {left, area.top(), area.height(), area.height()}, sideColour(title.letter),
             title.letter, 3);
}

/// One pixel to a sample, up to a size that a document can still hold.
Mapping sampleForSample(Mapping mapping) {
  constexpr double mostPixels = 8192;
  for (AxisMapping* axis : {&mapping.x, &mapping.y}) {
    const double count = std::round(axis->pixels / axis->scale);
    axis->pixels = std::min(count, mostPixels);
    axis->scale = axis->pixels / count;
  }
  return mapping;
}

}  // namespace

const Tile& FigurePainter::counterpart(const Tile& tile) const {
  if (tile.row == Row::difference || !scene_->columns[tile.column].subject.has_difference()) return tile;
  const auto other = std::ranges::find_if(scene_->tiles, [&](const Tile& candidate) {
    return candidate.column == tile.column && candidate.row == (tile.row == Row::a ? Row::b : Row::a);
  });
  // Results that are measured share one tile for their reference, which is the first.
  return other != scene_->tiles.end() ? *other : scene_->tiles.front();
}

void FigurePainter::paint(QPainter& painter, const ScenePtr& scene, const ViewSettings& viewSettings,
                          const std::vector<Cell>& cells, const QPalette& palette, double density) {
  if (std::exchange(scene_, scene) != scene) rasters_.clear();
  for (const Cell& cell : cells) {
    const Tile& own = scene->tiles[cell.tile];
    const Tile& tile = viewSettings.flipped ? counterpart(own) : own;
    const Mapping mapping = mappingOf(*scene, viewSettings, cell, density);
    const QRectF whole(QPointF(), cell.picture.size());
    painter.save();
    painter.translate(cell.picture.topLeft());
    painter.setClipRect(whole);
    paintPicture(painter, viewSettings, cell, tile, palette, density);
    if (viewSettings.wiping && &counterpart(tile) != &tile) {
      const double edge = whole.width() * (viewSettings.cursor ? viewSettings.cursor->across : 0.5);
      painter.setClipRect(whole.adjusted(edge, 0, 0, 0));
      paintPicture(painter, viewSettings, cell, counterpart(tile), palette, density);
      painter.setClipRect(whole);
      painter.fillRect(QRectF(edge - 1, 0, 2, whole.height()), Qt::white);
      const double line = painter.fontMetrics().height();
      paintNotice(painter, {edge - 3 * line, line / 2, 6 * line, line},
                  tile.row == Row::a ? "A | B" : "B | A");
    }
    if (tile.row == Row::difference) paintMarks(painter, *scene, mapping);
    if (!tile.notice.isEmpty()) paintNotice(painter, whole, tile.notice);
    if (!tile.remark.isEmpty() && viewSettings.decorations.titles && cell.footnote.isEmpty())
      paintNotice(painter, whole, tile.remark, Qt::AlignLeft | Qt::AlignTop);
    if (viewSettings.decorations.scaleBar && tile.row == Row::a && !scene->isInput(tile))
      paintScaleBar(painter, tile.map.columns, mapping);
    paintOrientation(painter, whole, tile.orientation);
    paintGuides(painter, tile, viewSettings, mapping);
    if (tile.plane == viewSettings.activeTile(*scene).plane) paintCursor(painter, viewSettings, mapping);
    painter.restore();
    paintLabels(painter, viewSettings, cell, tile, palette, mapping);
  }
}

void FigurePainter::paintPicture(QPainter& painter, const ViewSettings& viewSettings, const Cell& cell,
                                 const Tile& tile, const QPalette& palette, double density) {
  const Panel& panel = scene_->panel(tile);
  const Ramp ramp = viewSettings.rampOf(*scene_, tile);
  const QRectF whole(QPointF(), cell.picture.size());
  if (scene_->columns[tile.column].frame.is_vector() && panel.size() == 2) {
    painter.fillRect(whole, palette.base());
    return paintLine(painter, panel, ramp, cell.mapping(*scene_, viewSettings),
                     rowColour(static_cast<int>(tile.row)));
  }
  const Mapping fine = density > 0 ? cell.mapping(*scene_, viewSettings, density)
                                   : sampleForSample(mappingOf(*scene_, viewSettings, cell, 0));
  const std::array key{
      fine.x.start,  fine.y.start, fine.x.scale, fine.y.scale, fine.x.pixels,
      fine.y.pixels, ramp.knee,    ramp.low,     ramp.high,    static_cast<double>(ramp.map)};
  CachedRaster& cached = rasters_[&tile];
  if (cached.key != key)
    cached = {
        key,
        rasterize(std::span(panel).first(scene_->columns[tile.column].frame.is_vector() ? 1 : panel.size()),
                  ramp, fine)};
  const Raster& raster = cached.raster;
  painter.drawImage(whole, QImage(reinterpret_cast<const uchar*>(raster.pixels.data()), raster.width,
                                  raster.height, QImage::Format_ARGB32_Premultiplied));
  if (panel.size() == 1)
    paintNumbers(painter, panel.front(), ramp, scene_->scale(tile).unit,
                 mappingOf(*scene_, viewSettings, cell, density));
}

void FigurePainter::paintLabels(QPainter& painter, const ViewSettings& viewSettings, const Cell& cell,
                                const Tile& tile, const QPalette& palette, const Mapping& mapping) const {
  const Column& column = scene_->columns[tile.column];
  const bool isLine = mapping.y.samples == 1;
  const Ramp ramp = viewSettings.rampOf(*scene_, tile);
  const double unit = scene_->scale(tile).unit;
  painter.save();
  painter.setPen(palette.color(QPalette::Mid));
  painter.drawRect(QRectF(cell.picture).adjusted(-0.5, -0.5, 0.5, 0.5));
  painter.setPen(palette.color(QPalette::PlaceholderText));
  if (cell.hasXAxis)
    paintAxis(painter, cell.picture, Qt::Horizontal, mapping.x, tile.map.columns, ticksOf(*scene_));
  if (cell.hasYAxis && !isLine)
    paintAxis(painter, cell.picture, Qt::Vertical, mapping.y, tile.map.rows, ticksOf(*scene_));
  if (cell.hasYAxis && isLine) paintValueAxis(painter, cell.picture, ramp, unit);
  if (!cell.bar.isEmpty() && !scene_->scale(tile).is_blank) paintColourBar(painter, cell.bar, ramp, unit);

  if (!cell.footnote.isEmpty()) paintFitted(painter, cell.footnote, tile.remark);

  QFont strong = painter.font();
  strong.setWeight(QFont::DemiBold);
  painter.setFont(strong);
  painter.setPen(palette.color(QPalette::WindowText));

  Title side{tile.letter, tile.title, tile.brief};
  if (!cell.sideTitle && scene_->comparison && !scene_->isInput(tile) && column.subject.has_difference() &&
      column.subject.a.is_complex())
    side.text = side.text.isEmpty() ? qs(column.title) : side.text + " · " + qs(column.title).toLower();
  const auto& own = viewSettings.decorations.ownTitles;
  if (const auto typed = own.find(cell.tile); typed != own.end()) side = {{}, typed->second};
  const Title component{
      {},
      column.component == Component::complex ? QObject::tr("Magnitude, with phase as hue") : qs(column.title),
      qs(column.title)};
  paintTitle(painter, cell.title, cell.sideTitle == Qt::Vertical ? component : side);
  painter.translate(cell.rowTitle.bottomLeft());
  painter.rotate(-90);
  paintTitle(painter, {{}, cell.rowTitle.size().transposed()},
             cell.sideTitle == Qt::Vertical ? side : component);
  painter.restore();
}

}  // namespace fftscope::ui
