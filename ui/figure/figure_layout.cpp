#include "ui/figure/figure_layout.hpp"

namespace fftscope::ui {
namespace {

/// The room that labels take, from the font.
struct Gutters {
  Gutters(const Scene& scene, const QFontMetrics& font)
      : line(font.height()),
        gap(line / 2),
        number(font.horizontalAdvance("-8.8e-88") + gap / 2),
        axis(scene.columns.front().frame.is_vector()
                 ? number + gap / 2
                 : font.horizontalAdvance(QString::number(-scene.columns.front().frame.height())) + line +
                       gap / 2) {}

  int line;
  int gap;
  int number;
  int axis;
};

QSize fitted(const Frame& frame, QSize room) {
  room = room.expandedTo({8, 8});
  if (is_stretched(frame.height(), frame.width())) return room;
  return QSizeF(frame.width(), frame.height()).scaled(room, Qt::KeepAspectRatio).toSize();
}

/// Components across and sides down, with a colour bar under B and another under the difference.
std::vector<Cell> table(const Scene& scene, const QRect& area, const Gutters& room) {
  const Frame& frame = scene.columns.front().frame;
  const auto columns = static_cast<int>(scene.columns.size());
  const int rows = static_cast<int>(scene.tiles.size()) / columns;
  const int barHeight = frame.is_vector() ? room.gap : room.line + room.gap + 6;
  const int between = frame.is_vector() ? room.axis + room.gap : 2 * room.gap;
  const QSize margins(room.line + room.gap + room.axis + (columns - 1) * between + room.gap,
                      2 * room.line + 8 + (rows == 3 ? 2 : 1) * barHeight + 4);
  const QSize size =
      fitted(frame, {(area.width() - margins.width()) / columns, (area.height() - margins.height()) / rows});
  const QPoint corner =
      area.center() -
      QPoint(margins.width() + columns * size.width(), margins.height() + rows * size.height()) / 2;

  std::vector<Cell> cells;
  for (int column = 0; column < columns; ++column) {
    const int left = corner.x() + room.line + room.gap + room.axis + column * (size.width() + between);
    int top = corner.y() + room.line + 4;
    for (int row = 0; row < rows; ++row) {
      Cell cell{cells.size(), {{left, top}, size}};
      cell.inTable = true;
      cell.hasXAxis = row == rows - 1;
      cell.hasYAxis = column == 0 || frame.is_vector();
      if (row == 0) cell.title = {left, corner.y(), size.width(), room.line};
      if (column == 0) cell.rowTitle = {corner.x(), top, room.line, size.height()};
      top += size.height() + 4 + (cell.hasXAxis ? room.line : 0);
      if (row > 0 || rows == 1) {
        if (!frame.is_vector()) cell.bar = {left, top, size.width(), room.gap};
        top += barHeight - 4;
      }
      cells.push_back(cell);
    }
  }
  return cells;
}

/// Each tile with its own title, axes and colour bar, `across` to a row.
std::vector<Cell> gallery(const Scene& scene, const std::vector<std::size_t>& tiles, int across,
                          Qt::Orientation bars, const QRect& area, const Gutters& room) {
  const Frame& frame = scene.columns[scene.tiles[tiles.front()].column].frame;
  const int down = static_cast<int>(divide_up(std::ssize(tiles), across));
  const bool barsBeside = !frame.is_vector() && bars == Qt::Vertical;
  const bool barsBelow = !frame.is_vector() && bars == Qt::Horizontal;
  const QSize margins(room.axis + (barsBeside ? room.gap * 2 + room.number : room.line),
                      2 * room.line + 10 + (barsBelow ? room.gap + room.line : 0));
  const QSize size = fitted(frame, QSize(area.width() / across, area.height() / down) - margins);
  const QSize step = size + margins;
  const QPoint corner = area.center() - QPoint(across * step.width(), down * step.height()) / 2;

  std::vector<Cell> cells;
  for (int i = 0; i < std::ssize(tiles); ++i) {
    const QRect picture(
        corner + QPoint(i % across * step.width() + room.axis, i / across * step.height() + room.line + 4),
        size);
    const int spare = std::min(room.axis, margins.width() - room.axis);
    Cell cell{tiles[i],
              picture,
              {picture.left() - spare, picture.top() - room.line - 2, size.width() + 2 * spare, room.line}};
    if (barsBeside) cell.bar = {picture.right() + room.gap, picture.top(), room.gap, size.height()};
    if (barsBelow) cell.bar = {picture.left(), picture.bottom() + room.line + 5, size.width(), room.gap};
    cells.push_back(cell);
  }
  return cells;
}

}  // namespace

Mapping Cell::mapping(const Scene& scene, const Viewport& viewport, double density) const {
  const Plane& plane = scene.panel(scene.tiles[tile]).front();
  return {viewport, plane.height(), plane.width(), std::round(picture.width() * density),
          std::round(picture.height() * density)};
}

std::vector<Cell> layOutFigure(const Scene& scene, const Look& look, const QRect& area,
                               const QFontMetrics& font) {
  if (scene.tiles.empty()) return {};
  const Gutters room(scene, font);
  if (look.enlarged && *look.enlarged < scene.tiles.size())
    return gallery(scene, {*look.enlarged}, 1, Qt::Vertical, area, room);
  if (scene.isTable) return table(scene, area, room);

  std::vector<std::size_t> all(scene.tiles.size());
  std::iota(all.begin(), all.end(), 0);
  if (scene.columns.front().frame.is_vector()) return gallery(scene, all, 1, Qt::Vertical, area, room);
  std::vector<std::size_t> needed = all;
  std::erase_if(needed, [&](std::size_t tile) { return scene.tiles[tile].column == scene.inputColumn; });
  std::vector<std::vector<Cell>> choices;
  for (const Qt::Orientation bars : {Qt::Vertical, Qt::Horizontal}) {
    choices.insert(choices.end(),
                   {gallery(scene, all, std::min(2, static_cast<int>(all.size())), bars, area, room),
                    gallery(scene, needed, static_cast<int>(needed.size()), bars, area, room),
                    gallery(scene, needed, 1, bars, area, room)});
  }
  // A fourth picture is worth slightly smaller ones.
  return std::ranges::max(choices, {}, [](const std::vector<Cell>& cells) {
    return std::sqrt(cells.size()) * cells.front().picture.width() * cells.front().picture.height();
  });
}

}  // namespace fftscope::ui
