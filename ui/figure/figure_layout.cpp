#include "ui/figure/figure_layout.hpp"

#include "ui/figure/rulers.hpp"

namespace fftscope::ui {
namespace {

/// The room that labels take, from the font.
struct Gutters {
  Gutters(const Scene& scene, const Decorations& decorations, const QFontMetrics& font)
      : line(font.height()), gap(line / 2), number(font.horizontalAdvance("-8.8e-88") + gap / 2) {
    const bool isVector = scene.columns.front().frame.is_vector();
    hasAxes =
        decorations.axes &&
        (isVector || (scene.layout != Scene::Layout::sheet && scene.tiles.front().map.montage.axis < 0));
    hasBars = decorations.colourBars && !isVector;
    hasTitles = decorations.titles;
    for (const Tile& tile : scene.tiles)
      axis = std::max(axis, widestTick(font, tile.map.rows, ticksOf(scene)) + line + gap / 2);
    if (isVector) axis = number + gap / 2;
    if (!hasAxes) axis = 0;
  }

  int line;
  int gap;
  int number;
  int axis = 0;
  bool hasAxes;
  bool hasBars;
  bool hasTitles;
};

/// The tile's shape, with 1 as its longer side. Empty for one that fills its panel.
QSizeF extentOf(const Scene& scene, const Tile& tile) {
  const Plane& plane = scene.panel(tile).front();
  if (fills_panel(plane.height(), plane.width(), tile.map.aspect())) return {};
  if (tile.extent.isValid()) return tile.extent;
  return QSizeF(plane.width(), plane.height() * tile.map.aspect()).scaled(1, 1, Qt::KeepAspectRatio);
}

QSize fitted(QSizeF extent, QSize room) {
  room = room.expandedTo({8, 8});
  return extent.isValid() ? extent.scaled(room, Qt::KeepAspectRatio).toSize() : room;
}

/// Components across and sides down, or if it `isTurned` the other way round. A and B share the colour bar
/// under B.
std::vector<Cell> table(const Scene& scene, const QRect& area, const Gutters& room, bool isTurned) {
  const bool isVector = scene.columns.front().frame.is_vector();
  const auto components = static_cast<int>(scene.columns.size());
  const int sides = static_cast<int>(scene.tiles.size()) / components;
  const auto [columns, rows] = isTurned ? std::pair(sides, components) : std::pair(components, sides);
  const int barHeight = isVector ? room.gap : room.line + room.gap + 6;
  const int barRows = isTurned ? rows : std::max(1, rows - 1);
  const int between = isVector ? room.axis + room.gap : 2 * room.gap;
  const QSize margins(room.line + room.gap + room.axis + (columns - 1) * between + room.gap,
                      2 * room.line + 8 + barRows * barHeight + 4);
  const QSize size =
      fitted(extentOf(scene, scene.tiles.front()),
             {(area.width() - margins.width()) / columns, (area.height() - margins.height()) / rows});
  const QSize whole = margins + QSize(columns * size.width(), rows * size.height());
  const QPoint corner = area.center() - QPoint(whole.width(), whole.height()) / 2;

  std::vector<Cell> cells(scene.tiles.size());
  for (int column = 0; column < columns; ++column) {
    const int left = corner.x() + room.line + room.gap + room.axis + column * (size.width() + between);
    int top = corner.y() + room.line + 4;
    for (int row = 0; row < rows; ++row) {
      const auto [component, side] = isTurned ? std::pair(row, column) : std::pair(column, row);
      const std::size_t tile = component * sides + side;
      Cell& cell = cells[tile] = {.tile = tile,
                                  .picture = {{left, top}, size},
                                  .hasXAxis = room.hasAxes && row == rows - 1,
                                  .hasYAxis = room.hasAxes && (column == 0 || isVector),
                                  .sideTitle = isTurned ? Qt::Horizontal : Qt::Vertical,
                                  .bounds = {corner, whole}};
      if (row == 0 && room.hasTitles) cell.title = {left, corner.y(), size.width(), room.line};
      if (column == 0 && room.hasTitles) cell.rowTitle = {corner.x(), top, room.line, size.height()};
      top += size.height() + 4 + (cell.hasXAxis ? room.line : 0);
      const bool endsScale = side > 0 || sides == 1;
      if (endsScale && room.hasBars) cell.bar = {left, top, size.width(), room.gap};
      if (endsScale || isTurned) top += barHeight - 4;
    }
  }
  return cells;
}

/// Where in a grid each tile goes, as a column and a row.
std::vector<QPoint> placesOf(const Scene& scene, const std::vector<std::size_t>& tiles, int across) {
  const auto stackOf = [&](std::size_t tile) {
    return scene.tiles[tile].stack.value_or(static_cast<int>(scene.tiles.size() + tile));
  };
  std::set<int> stacks;
  std::set<int> levels;
  for (const std::size_t tile : tiles) {
    stacks.insert(stackOf(tile));
    levels.insert(scene.tiles[tile].level);
  }
  std::vector<QPoint> places;
  for (const std::size_t tile : tiles) {
    const auto stack = static_cast<int>(std::distance(stacks.begin(), stacks.find(stackOf(tile))));
    const auto level = static_cast<int>(std::distance(levels.begin(), levels.find(scene.tiles[tile].level)));
    places.emplace_back(stack % across, stack / across * static_cast<int>(levels.size()) + level);
  }
  return places;
}

/// Stacks of tiles, `across` to a row. Where tiles belong together, only the last of a row has a colour bar.
std::vector<Cell> gallery(const Scene& scene, const std::vector<std::size_t>& tiles, int across,
                          Qt::Orientation bars, const QRect& area, const Gutters& room) {
  const std::vector<QPoint> places = placesOf(scene, tiles, across);
  const int columns = std::ranges::max(places, {}, &QPoint::x).x() + 1;
  const int rows = std::ranges::max(places, {}, &QPoint::y).y() + 1;
  const bool sharesBars = scene.tiles[tiles.front()].stack.has_value();
  const int beside = room.hasBars && bars == Qt::Vertical ? room.gap + room.number : 0;
  const int above = room.hasTitles ? room.line + 4 : 2;
  const bool hasFootnotes = room.hasTitles && !room.hasAxes && scene.layout == Scene::Layout::sheet;
  const int axisBelow = room.hasAxes || hasFootnotes ? room.line + 4 : 0;
  const QSize margins(
      room.axis + (sharesBars ? 0 : beside) + (room.hasAxes ? room.gap + 2 : 4),
      above + axisBelow + 2 + (room.hasBars && bars == Qt::Horizontal ? room.gap + room.line + 2 : 0));
  const QSize free =
      (area.size() - QSize(columns * margins.width() + (sharesBars ? beside : 0), rows * margins.height()))
          .expandedTo({8 * columns, 8 * rows});

  std::vector<QSizeF> extents;
  std::vector<double> widths(columns);
  std::vector<double> heights(rows);
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const QSizeF own = extentOf(scene, scene.tiles[tiles[i]]);
    extents.push_back(own.isValid() ? own
                                    : QSizeF(1.0 * free.width() / columns, 1.0 * free.height() / rows)
                                          .scaled(1, 1, Qt::KeepAspectRatio));
    widths[places[i].x()] = std::max(widths[places[i].x()], extents.back().width());
    heights[places[i].y()] = std::max(heights[places[i].y()], extents.back().height());
  }
  const auto before = [](const std::vector<double>& lengths, int count) {
    return std::accumulate(lengths.begin(), lengths.begin() + count, 0.0);
  };
  const double scale =
      std::min(free.width() / before(widths, columns), free.height() / before(heights, rows));
  const QPointF corner = area.topLeft() + QPointF(free.width() - scale * before(widths, columns),
                                                  free.height() - scale * before(heights, rows)) /
                                              2;

  std::vector<Cell> cells;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const auto [x, y] = places[i];
    const QRectF slot(corner + QPointF(scale * before(widths, x) + x * margins.width(),
                                       scale * before(heights, y) + y * margins.height()),
                      scale * QSizeF(widths[x], heights[y]) + margins);
    const QSizeF size = scale * extents[i];
    const QPointF spare(slot.width() - margins.width() - size.width(),
                        slot.height() - margins.height() - size.height());
    const QRect picture(
        (slot.topLeft() + QPointF(room.axis + 2, above) + spare / 2).toPoint(),
        QSize(static_cast<int>(size.width()), static_cast<int>(size.height())).expandedTo({1, 1}));
    Cell cell{.tile = tiles[i],
              .picture = picture,
              .hasXAxis = room.hasAxes,
              .hasYAxis = room.hasAxes,
              .bounds = slot.toRect()};
    const int overhang =
        std::min(room.axis, margins.width() - room.axis - 2) + static_cast<int>(spare.x() / 2);
    if (room.hasTitles)
      cell.title = {picture.left() - overhang, picture.top() - room.line - 2, picture.width() + 2 * overhang,
                    room.line};
    if (hasFootnotes) cell.footnote = {picture.left(), picture.bottom() + 2, picture.width(), room.line};
    const bool endsRow = std::ranges::none_of(
        places, [&](QPoint other) { return other.y() == places[i].y() && other.x() > places[i].x(); });
    if (room.hasBars && (endsRow || !sharesBars)) {
      cell.bar = bars == Qt::Vertical
                     ? QRect(picture.right() + room.gap / 2 + 2, picture.top(), room.gap, picture.height())
                     : QRect(picture.left(), picture.bottom() + axisBelow + 3, picture.width(), room.gap);
    }
    cells.push_back(cell);
  }
  return cells;
}

}  // namespace

Mapping Cell::mapping(const Scene& scene, const ViewSettings& viewSettings, double density) const {
  const Tile& shown = scene.tiles[tile];
  const Plane& plane = scene.panel(shown).front();
  return {viewSettings.viewportOf(shown),
          plane.height(),
          plane.width(),
          std::max(1.0, std::round(picture.width() * density)),
          std::max(1.0, std::round(picture.height() * density)),
          shown.map.aspect()};
}

std::vector<Cell> layOutFigure(const Scene& scene, const ViewSettings& viewSettings, const QRect& area,
                               const QFontMetrics& font) {
  std::vector<std::size_t> all(scene.tiles.size());
  std::iota(all.begin(), all.end(), 0);
  std::erase_if(all, [&](std::size_t tile) { return viewSettings.decorations.hiddenTiles.contains(tile); });
  if (viewSettings.enlarged && *viewSettings.enlarged < scene.tiles.size()) all = {*viewSettings.enlarged};
  if (all.empty()) return {};
  const Gutters room(scene, viewSettings.decorations, font);
  if (scene.layout == Scene::Layout::table && all.size() == scene.tiles.size()) {
    std::vector<Cell> usual = table(scene, area, room, false);
    std::vector<Cell> turned = table(scene, area, room, true);
    const bool gains = !scene.columns.front().frame.is_vector() &&
                       turned.front().picture.width() > 1.1 * usual.front().picture.width();
    return gains ? turned : usual;
  }
  if (const int across = viewSettings.decorations.across;
      across > 0 || scene.columns.front().frame.is_vector())
    return gallery(scene, all, std::max(1, across), Qt::Vertical, area, room);

  std::vector<std::size_t> needed = all;
  if (scene.comparison && all.size() > 1)
    std::erase_if(needed, [&](std::size_t tile) { return scene.isInput(scene.tiles[tile]); });
  std::vector<std::vector<Cell>> choices;
  for (const Qt::Orientation bars : {Qt::Vertical, Qt::Horizontal}) {
    for (int across = static_cast<int>(all.size());
         across > 0 && (bars == Qt::Vertical || !scene.tiles.front().stack); --across) {
      choices.push_back(gallery(scene, all, across, bars, area, room));
      if (needed != all) choices.push_back(gallery(scene, needed, across, bars, area, room));
    }
  }
  // A fourth picture is worth slightly smaller ones, and so is a grid without a hole.
  return std::ranges::max(choices, {}, [](const std::vector<Cell>& cells) {
    double covered = 0;
    for (const Cell& cell : cells) covered += cell.picture.width() * cell.picture.height();
    return covered / std::sqrt(cells.size()) * (cells.size() % panelsAcross(cells) == 0 ? 1 : 0.75);
  });
}

int panelsAcross(const std::vector<Cell>& cells) {
  std::set<int> lefts;
  for (const Cell& cell : cells) lefts.insert(cell.bounds.left());
  return static_cast<int>(lefts.size());
}

}  // namespace fftscope::ui
