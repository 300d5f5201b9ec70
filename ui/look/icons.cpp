#include "ui/look/icons.hpp"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

#include "ui/look/theme.hpp"

namespace fftscope::ui {
namespace {

class TintedIcon : public QIconEngine {
 public:
  TintedIcon(QString name, const QColor& colour) : name_(std::move(name)), colour_(colour) {}

  [[nodiscard]] QIconEngine* clone() const override { return new TintedIcon(name_, colour_); }

  void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override {
    painter->drawPixmap(area, pixmap(area.size() * painter->device()->devicePixelRatioF(), mode, state));
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
    const QColor text = QApplication::palette().color(
        mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active, QPalette::Text);
    const QString colour = (colour_.isValid() && mode != QIcon::Disabled ? colour_ : text).name();
    const int side = std::min(size.width(), size.height());
    const QString key = name_ + colour + QString::number(side);
    QPixmap picture;
    if (QPixmapCache::find(key, &picture) || side <= 0) return picture;
    QFile file(":/icons/" + name_ + ".svg");
    file.open(QIODevice::ReadOnly);
    picture = QPixmap(side, side);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    QSvgRenderer(file.readAll().replace("currentColor", colour.toLatin1())).render(&painter);
    painter.end();
    QPixmapCache::insert(key, picture);
    return picture;
  }

 private:
  QString name_;
  QColor colour_;
};

}  // namespace

QIcon iconNamed(const QString& name, const QColor& colour) { return QIcon(new TintedIcon(name, colour)); }

QIcon verdictIcon(std::optional<Verdict> verdict) {
  if (!verdict) return iconNamed("hourglass-split", rowColour(2));
  const char* failure = verdict == Verdict::mismatch ? "x-octagon-fill" : "question-circle-fill";
  return iconNamed(passes(*verdict) ? "check-circle-fill" : failure, verdictColour(*verdict));
}

}  // namespace fftscope::ui
