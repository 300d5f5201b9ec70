#include "ui/widgets/thumbnail_button.hpp"

#include <QPainter>

#include "ui/look/controls.hpp"
#include "ui/look/flat_style.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr int pictureSide = 32;
constexpr int picturePadding = 4;

}  // namespace

void paintThumbnail(QPainter& painter, const QRect& area, const QImage& picture, const QPalette& palette) {
  if (picture.isNull()) return paintPlate(painter, area, palette.color(QPalette::Button), {}, 4);
  const double density = painter.device()->devicePixelRatioF();
  QBrush brush(picture.scaled(area.size() * density, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
  brush.setTransform(QTransform::fromTranslate(area.x(), area.y()).scale(1 / density, 1 / density));
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(brush);
  painter.drawRoundedRect(area, 4, 4);
  painter.restore();
}

ThumbnailButton::ThumbnailButton(const QString& name, const QString& text) {
  named(this, name, text)->setText(text);
  setCheckable(true);
  setFocusPolicy(Qt::TabFocus);
  setAttribute(Qt::WA_Hover);
  setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

void ThumbnailButton::setPicture(const QImage& picture) {
  picture_ = picture;
  update();
}

void ThumbnailButton::setVerdict(std::optional<Verdict> verdict) {
  if (std::exchange(verdict_, verdict) == verdict) return;
  setAccessibleDescription(verdict ? qs(name_of(*verdict)) : "");
  update();
}

QSize ThumbnailButton::sizeHint() const {
  return {pictureSide + fontMetrics().horizontalAdvance(text()) + 4 * picturePadding + 2,
          pictureSide + 2 * picturePadding};
}

void ThumbnailButton::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QColor accent = palette().color(QPalette::Highlight);
  if (isChecked()) paintPlate(painter, rect(), translucent(accent, 50), translucent(accent, 190), 7);
  if (!isChecked() && (underMouse() || hasFocus()))
    paintPlate(painter, rect(), palette().color(QPalette::Button), {}, 7);
  QRect free = rect().adjusted(picturePadding + 1, 3, -1, -3);
  if (width() + picturePadding >= sizeHint().width()) {
    paintThumbnail(painter, {picturePadding, picturePadding, pictureSide, pictureSide}, picture_, palette());
    free.setLeft(pictureSide + 2 * picturePadding + 2);
  }
  painter.drawText(free, Qt::AlignTop, fontMetrics().elidedText(text(), Qt::ElideRight, free.width()));
  if (verdict_) verdictIcon(verdict_).paint(&painter, {free.left() + 1, free.bottom() - 13, 12, 12});
}

}  // namespace fftscope::ui
