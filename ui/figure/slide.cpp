#include "ui/figure/slide.hpp"

#include <QBuffer>
#include <QPdfWriter>

#include "core/analysis/wording.hpp"
#include "core/io/source.hpp"
#include "ui/figure/figure_painter.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr QRect slideArea(0, 0, 1280, 720);
constexpr int slideDensity = 2;

QString subtitleOf(const Scene& scene) {
  const Study& study = *scene.study;
  QStringList parts;
  if (study.problem) {
    const Experiment& experiment = study.problem->experiment;
    parts << qs(experiment.operation == Operation::convolve
                    ? "Convolved with " + short_name(experiment.kernel)
                    : name_of(experiment.operation));
    for (const Edit& edit : experiment.edits) parts << qs(name_of(edit.kind));
    if (scene.stage != Stage::output) parts << qs("the " + name_of(scene.stage));
    parts.removeDuplicates();
  }
  QString experiment = parts.empty() ? "" : parts.join(", ") + ". ";
  if (study.progress == Study::Progress::running) return experiment;
  return experiment + qs(headline(study) + (study.causes.empty() ? "" : " " + study.causes.front().detail));
}

void paintSlide(const Slide& slide, QPaintDevice& device) {
  QPainter painter(&device);
  painter.setWindow(slideArea);
  painter.fillRect(slideArea, slide.palette.window());
  painter.setPen(slide.palette.color(QPalette::WindowText));
  QFont font = slide.font;
  const auto write = [&](const QString& text, int top, int size, bool bold) {
    font.setPixelSize(size);
    font.setBold(bold);
    painter.setFont(font);
    painter.drawText(QRect(20, top, slideArea.width() - 40, 2 * size), Qt::AlignHCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, slideArea.width() - 40));
  };
  write(slide.title, 10, 22, true);
  write(subtitleOf(*slide.scene), 40, 15, false);
  Look look = slide.look;
  look.cursor.reset();
  const auto cells =
      layOutFigure(*slide.scene, look, slideArea.adjusted(12, 68, -12, -6), painter.fontMetrics());
  FigurePainter().paint(painter, slide.scene, look, cells, slide.palette, slideDensity);
}

}  // namespace

QByteArray Slide::png() const {
  QImage image(slideArea.size() * slideDensity, QImage::Format_RGB32);
  paintSlide(*this, image);
  QBuffer buffer;
  image.save(&buffer, "PNG");
  return buffer.data();
}

QByteArray Slide::pdf() const {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setTitle(title);
  writer.setPageSize(QPageSize(QSizeF(slideArea.size()) / 96, QPageSize::Inch));
  writer.setPageMargins({});
  paintSlide(*this, writer);
  return buffer.data();
}

}  // namespace fftscope::ui
