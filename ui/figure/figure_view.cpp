#include "ui/figure/figure_view.hpp"

#include <QMouseEvent>

#include "ui/look/controls.hpp"
#include "ui/model/drawn_edits.hpp"

namespace fftscope::ui {
namespace {

constexpr double brushPixels = 9;
constexpr double spikeHeight = 0.25;

}  // namespace

FigureView::FigureView(Workspace& workspace) : workspace_(workspace) {
  named(this, "figure", tr("Pictures"));
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(320, 140);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  connect(&workspace, &Workspace::sceneChanged, this, qOverload<>(&QWidget::update));
  connect(&workspace, &Workspace::viewSettingsChanged, this, qOverload<>(&QWidget::update));
  connect(&workspace, &Workspace::focusRequested, this, [this] {
    const bool isVector = workspace_.scene()->columns.front().frame.is_vector();
    // Large enough for a number on each sample, with its neighbours in view.
    const double digit = QFontMetrics(labelFont()).horizontalAdvance('8');
    zoomToSamples(isVector ? 12
                           : std::clamp(cells().front().picture.width() / 4.0, 7.2 * digit, 10.2 * digit));
  });
}

QFont FigureView::labelFont() const {
  QFont smaller = font();
  smaller.setPixelSize(smaller.pixelSize() * 7 / 8);
  return smaller;
}

std::vector<Cell> FigureView::cells() const {
  return layOutFigure(*workspace_.scene(), workspace_.viewSettings(), rect().adjusted(2, 2, -2, 0),
                      QFontMetrics(labelFont()));
}

std::optional<Cell> FigureView::cellOf(std::size_t tile) const {
  const std::vector<Cell> all = cells();
  const auto found = std::ranges::find(all, tile, &Cell::tile);
  if (all.empty()) return std::nullopt;
  return found != all.end() ? *found : all.front();
}

std::optional<Cell> FigureView::cellAt(QPointF point) const {
  for (const Cell& cell : cells()) {
    if (QRectF(cell.picture).contains(point)) return cell;
  }
  return std::nullopt;
}

Cursor FigureView::cursorAt(const Cell& cell, QPointF point) const {
  const Mapping mapping = cell.mapping(*workspace_.scene(), workspace_.viewSettings());
  const QPointF local = point - cell.picture.topLeft();
  const auto sample = [](const AxisMapping& axis, double pixel) {
    return std::clamp<Index>(static_cast<Index>(axis.sample(pixel)), 0, axis.samples - 1);
  };
  return {sample(mapping.y, local.y()), sample(mapping.x, local.x()), local.x() / cell.picture.width()};
}

bool FigureView::canEdit(const Cell& cell) const {
  const Scene& scene = *workspace_.scene();
  return scene.tiles[cell.tile].kspace &&
         (scene.comparison ? workspace_.judges() && !judgesFiles(workspace_.state().request)
                           : workspace_.views());
}

std::optional<Edit> FigureView::editAt(const Cell& cell, QPointF point) const {
  const Tile& tile = workspace_.scene()->tiles[cell.tile];
  const Cursor cursor = cursorAt(cell, point);
  const auto position = tile.map.position_at(cursor.row, cursor.column);
  if (!position) return std::nullopt;
  return Edit{
      .points = {frequencyAt(*tile.kspace, tile.map, *position)},
      .within = workspace_.viewSettings().editsEverywhere ? Shape() : membersAt(*tile.kspace, *position)};
}

void FigureView::locate(const Cell& cell, QPointF point) {
  const Tile tile = workspace_.scene()->tiles[cell.tile];
  const Cursor cursor = cursorAt(cell, point);
  if (!tile.crossing || tile.map.position.size() != workspace_.view().axes.size()) return;
  workspace_.changeView(
      [&](ViewSpec& spec) {
        spec.axes[tile.map.rows.axis].position = tile.map.rows.position(cursor.row);
        spec.axes[tile.map.columns.axis].position = tile.map.columns.position(cursor.column);
      },
      Gesture::browse);
}

void FigureView::followWithWave(const Cell& cell, const Cursor& cursor) {
  const Tile& tile = workspace_.scene()->tiles[cell.tile];
  const std::pair wave(tile.map.rows.number(cursor.row), tile.map.columns.number(cursor.column));
  if (const auto& shown = workspace_.content().wave;
      workspace_.views() && tile.kspace && shown && shown != wave)
    workspace_.changeContent([&](Content& content) { content.wave = wave; });
}

QImage FigureView::activePicture() const {
  const auto cell = cellOf(workspace_.viewSettings().active);
  ViewSettings plain = workspace_.viewSettings();
  plain.cursor.reset();
  QImage picture(cell->picture.size() * devicePixelRatioF(), QImage::Format_RGB32);
  QPainter painter(&picture);
  painter.setFont(labelFont());
  painter.setWindow(cell->picture);
  FigurePainter().paint(painter, workspace_.scene(), plain, {*cell}, palette(), devicePixelRatioF());
  return picture;
}

void FigureView::zoomBy(double factor) {
  const auto cell = cellOf(workspace_.viewSettings().active);
  if (!cell) return;
  const Mapping mapping = cell->mapping(*workspace_.scene(), workspace_.viewSettings());
  workspace_.changeViewSettings([&](ViewSettings& viewSettings) {
    viewSettings.setViewport(workspace_.scene()->tiles[cell->tile],
                             mapping.zoomed(factor, mapping.x.pixels / 2, mapping.y.pixels / 2));
  });
}

void FigureView::panBy(QPoint steps) {
  const auto cell = cellOf(workspace_.viewSettings().active);
  if (!cell) return;
  const Scene& scene = *workspace_.scene();
  const QPointF move = -steps * cell->picture.width() / 8.0;
  workspace_.changeViewSettings([&](ViewSettings& viewSettings) {
    viewSettings.setViewport(scene.tiles[cell->tile],
                             cell->mapping(scene, viewSettings).panned(move.x(), move.y()));
  });
}

void FigureView::moveCursorBy(QPoint samples) {
  const auto cell = cellOf(workspace_.viewSettings().active);
  if (!cell) return;
  const Plane& plane = workspace_.scene()->panel(workspace_.scene()->tiles[cell->tile]).front();
  workspace_.changeViewSettings([&](ViewSettings& viewSettings) {
    const Cursor from = viewSettings.cursor.value_or(cursorAt(*cell, cell->picture.center()));
    viewSettings.cursor = {std::clamp<Index>(from.row + samples.y(), 0, plane.height() - 1),
                           std::clamp<Index>(from.column + samples.x(), 0, plane.width() - 1)};
  });
}

std::optional<Cell> FigureView::barAt(QPointF point) const {
  const Scene& scene = *workspace_.scene();
  for (const Cell& cell : cells()) {
    if (isAdjustable(scene.scale(scene.tiles[cell.tile])) && !cell.bar.isEmpty() &&
        QRectF(cell.bar).adjusted(-3, -3, 6, 6).contains(point))
      return cell;
  }
  return std::nullopt;
}

void FigureView::stretchScale(const Cell& cell, QPointF from, QPointF to) {
  const QRectF bar = cell.bar;
  const auto along = [&](QPointF point) {
    const double share = bar.height() > bar.width() ? (bar.bottom() - point.y()) / bar.height()
                                                    : (point.x() - bar.left()) / bar.width();
    return std::clamp(share, 0.02, 0.98);
  };
  const Scene& scene = *workspace_.scene();
  const Tile& tile = scene.tiles[cell.tile];
  workspace_.changeViewSettings([&](ViewSettings& viewSettings) {
    // The value that was seized stays under the pointer, and the far end of the scale stays where it is.
    Contrast& contrast = viewSettings.contrasts[scene.scaleKey(tile)];
    const bool movesHigh = along(pressed_) > 0.5;
    const double factor = movesHigh ? along(from) / along(to) : (1 - along(from)) / (1 - along(to));
    const double width = std::clamp((contrast.high - contrast.low) * factor, 1e-3, 10.0);
    if (scene.scale(tile).map == ColourMap::diverging) {
      contrast = {0.5 - width / 2, 0.5 + width / 2, contrast.logarithmic};
    } else if (movesHigh) {
      contrast.high = contrast.low + width;
    } else {
      contrast.low = contrast.high - width;
    }
  });
}

void FigureView::zoomToSamples(double pixelsPerSample) {
  const auto cell = cellOf(0);
  if (!cell) return;
  const Mapping mapping = cell->mapping(*workspace_.scene(), workspace_.viewSettings());
  workspace_.changeViewSettings([&](ViewSettings& viewSettings) {
    const Cursor centre = viewSettings.cursor.value_or(cursorAt(*cell, cell->picture.center()));
    viewSettings.viewport = mapping.centred_on(centre.row, centre.column, pixelsPerSample);
  });
}

void FigureView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setFont(labelFont());
  painter_.paint(painter, workspace_.scene(), workspace_.viewSettings(), cells(), palette(),
                 devicePixelRatioF());
  if (!workspace_.scene()->tiles.empty() || workspace_.busy()) return;
  painter.setFont(font());
  painter.setPen(palette().color(QPalette::PlaceholderText));
  painter.drawText(rect(), Qt::AlignCenter, tr("Drop one file here to view it, or more to compare them."));
}

void FigureView::wheelEvent(QWheelEvent* event) {
  if (const int turn = event->angleDelta().x() + event->angleDelta().y();
      event->modifiers().testFlag(Qt::ShiftModifier))
    return workspace_.stepSlice(turn == 0 ? 0 : (turn > 0 ? 1 : -1));
  const auto cell = cellAt(event->position());
  if (!cell) return;
  const QPointF local = event->position() - cell->picture.topLeft();
  const Mapping mapping = cell->mapping(*workspace_.scene(), workspace_.viewSettings());
  workspace_.changeViewSettings([&](ViewSettings& viewSettings) {
    viewSettings.setViewport(
        workspace_.scene()->tiles[cell->tile],
        mapping.zoomed(std::pow(1.3, event->angleDelta().y() / 120.0), local.x(), local.y()));
  });
}

void FigureView::mousePressEvent(QMouseEvent* event) {
  const auto cell = cellAt(event->position());
  if (const auto bar = cell ? std::nullopt : barAt(event->position())) {
    drag_ = Drag::bar;
    dragTile_ = bar->tile;
    pressed_ = last_ = event->position();
  }
  if (!cell) return;
  const Tool tool = canEdit(*cell) ? workspace_.viewSettings().tool : Tool::pan;
  dragTile_ = cell->tile;
  pressed_ = last_ = event->position();
  anchor_ = cursorAt(*cell, last_);
  drag_ = workspace_.scene()->tiles[cell->tile].crossing && workspace_.viewSettings().viewport.zoom == 1
              ? Drag::locate
              : Drag::pan;
  if (event->button() == Qt::RightButton) {
    drag_ = Drag::contrast;
  } else if (event->modifiers().testFlag(Qt::ShiftModifier)) {
    drag_ = Drag::select;
    workspace_.changeViewSettings([](ViewSettings& viewSettings) { viewSettings.selection.reset(); });
  } else if (tool == Tool::spike) {
    drag_ = Drag::none;
    std::optional<Edit> spike = editAt(*cell, last_);
    if (!spike) return;
    spike->kind = Edit::Kind::spike;
    spike->amount = spikeHeight;
    workspace_.changeEdits([&](std::vector<Edit>& edits) { edits.push_back(*spike); }, Gesture::click);
  } else if (tool == Tool::erase) {
    erase(*cell, last_, last_);
    drag_ = Drag::erase;
  }
}

void FigureView::erase(const Cell& cell, QPointF from, QPointF to) {
  const Mapping mapping = cell.mapping(*workspace_.scene(), workspace_.viewSettings());
  const auto steps = static_cast<int>(QLineF(from, to).length() / (brushPixels / 2)) + 1;
  const Tile& tile = workspace_.scene()->tiles[cell.tile];
  const double radius =
      std::max(0.5, brushPixels / mapping.x.scale) / tile.kspace->shape[tile.map.columns.axis];
  workspace_.changeEdits(
      [&](std::vector<Edit>& edits) {
        bool goesOn = drag_ == Drag::erase && !edits.empty() && edits.back().kind == Edit::Kind::erase;
        for (int step = 1; step <= steps; ++step) {
          const std::optional<Edit> dab = editAt(cell, from + (to - from) * step / steps);
          if (!dab) continue;
          if (!std::exchange(goesOn, true) || edits.back().within != dab->within)
            edits.push_back({.kind = Edit::Kind::erase, .amount = radius, .within = dab->within});
          edits.back().points.push_back(dab->points.front());
        }
      },
      Gesture::drag);
}

void FigureView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF point = event->position();
  const auto cell = drag_ == Drag::none ? cellAt(point) : cellOf(dragTile_);
  const QPointF from = std::exchange(last_, point);
  if (cell && drag_ == Drag::bar) return stretchScale(*cell, from, point);
  if (const auto bar = cell ? std::nullopt : barAt(point))
    return setCursor(bar->bar.height() > bar->bar.width() ? Qt::SizeVerCursor : Qt::SizeHorCursor);
  if (!cell) return unsetCursor();
  const Scene& scene = *workspace_.scene();
  const Tile& tile = scene.tiles[cell->tile];
  const bool isSpectrum = canEdit(*cell);
  setCursor(drag_ == Drag::pan
                ? Qt::ClosedHandCursor
                : (isSpectrum && workspace_.viewSettings().tool != Tool::pan ? Qt::PointingHandCursor
                                                                             : Qt::CrossCursor));
  if (drag_ == Drag::erase && isSpectrum) erase(*cell, from, point);
  if (drag_ == Drag::locate) locate(*cell, point);
  followWithWave(*cell, cursorAt(*cell, point));
  workspace_.changeViewSettings([&](ViewSettings& viewSettings) {
    const QPointF move = point - from;
    if (drag_ == Drag::pan)
      viewSettings.setViewport(tile, cell->mapping(scene, viewSettings).panned(move.x(), move.y()));
    if (drag_ == Drag::contrast) {
      // Across narrows the range and up brightens, as in medical viewers.
      Contrast& contrast = viewSettings.contrasts[scene.scaleKey(tile)];
      const double width = std::clamp((contrast.high - contrast.low) * std::exp(-move.x() / 150), 1e-3, 10.0);
      const double middle = (contrast.high + contrast.low) / 2 + move.y() / 300 * width;
      contrast = {middle - width / 2, middle + width / 2, contrast.logarithmic};
    }
    viewSettings.active = cell->tile;
    const Cursor here = cursorAt(*cell, point);
    viewSettings.cursor = here;
    if (drag_ == Drag::select) {
      viewSettings.selection = {std::min(anchor_.row, here.row), std::min(anchor_.column, here.column),
                                std::max(anchor_.row, here.row) + 1,
                                std::max(anchor_.column, here.column) + 1};
    }
  });
}

void FigureView::mouseReleaseEvent(QMouseEvent* event) {
  const Drag drag = std::exchange(drag_, Drag::none);
  const auto cell = cellAt(event->position());
  if (cell && (drag == Drag::pan || drag == Drag::locate) && QLineF(pressed_, event->position()).length() < 3)
    locate(*cell, event->position());
}

void FigureView::mouseDoubleClickEvent(QMouseEvent* event) {
  const auto cell = cellAt(event->position());
  if (cell && event->button() == Qt::LeftButton && workspace_.viewSettings().tool != Tool::pan)
    return mousePressEvent(event);
  workspace_.changeViewSettings([&](ViewSettings& viewSettings) {
    if (event->button() == Qt::RightButton || (!cell && barAt(event->position())))
      return viewSettings.resetContrast();
    viewSettings.enlarged = viewSettings.enlarged || !cell ? std::nullopt : std::optional(cell->tile);
  });
}

}  // namespace fftscope::ui
