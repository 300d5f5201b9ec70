#include "ui/figure/page.hpp"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "core/formats/source.hpp"
#include "core/report/wording.hpp"
#include "core/system/output_file.hpp"
#include "ui/figure/figure_painter.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr double mmPerInch = 25.4;
/// A page is laid out in units of which this many make the size of its text.
constexpr int textUnits = 12;

QString subtitleOf(const Scene& scene) {
  if (!scene.comparison) return {};
  const Comparison& comparison = *scene.comparison;
  QStringList parts;
  if (comparison.steps) {
    for (const ExperimentStep& step : steps_of(*comparison.computed())) parts << qs(step.title());
  } else if (comparison.problem) {
    const Experiment& experiment = comparison.problem->experiment;
    parts << qs(experiment.operation == Operation::convolve
                    ? "Convolved with " + short_name(experiment.kernel)
                    : name_of(experiment.operation));
    for (const Edit& edit : experiment.edits) parts << qs(name_of(edit.kind));
    if (scene.stage != Stage::output) parts << qs("the " + name_of(scene.stage));
    parts.removeDuplicates();
  }
  QString experiment = parts.empty() ? "" : parts.join(", ") + ". ";
  if (comparison.progress == Comparison::Progress::running) return experiment;
  return experiment +
         qs(headline(comparison) + (comparison.causes.empty() ? "" : " " + comparison.causes.front().detail));
}

double widthInMm(const PageSetup& setup) {
  return setup.unit == PageSetup::Unit::pixels ? setup.width * mmPerInch / 300 : setup.width;
}

QFont pageFont(QFont font, int size = textUnits) {
  // Other programs know the real family, and find words only if they have no ligatures.
  font.setFamily(QFontInfo(font).family());
  font.setStyleStrategy(QFont::PreferNoShaping);
  font.setPixelSize(size);
  font.setHintingPreference(QFont::PreferNoHinting);
  return font;
}

struct Sheet {
  explicit Sheet(const Page& page) : viewSettings(page.viewSettings) {
    viewSettings.cursor.reset();
    viewSettings.finding.reset();
    const auto width = static_cast<int>(
        std::lround(widthInMm(page.setup) / mmPerInch * 72 * textUnits / page.setup.textPoints));
    const QFontMetrics font(pageFont(page.font));
    area = {0, 0, width, width * 9 / 16};
    if (page.setup.isSlide) {
      cells = layOutFigure(*page.scene, viewSettings, area.adjusted(12, 68, -12, -6), font);
      return;
    }
    // The page is as high as the panels that fill its width.
    cells = layOutFigure(*page.scene, viewSettings, area, font);
    if (cells.empty()) return;
    if (const Mapping mapping = cells.front().mapping(*page.scene, viewSettings);
        !fills_panel(mapping.y.samples, mapping.x.samples, mapping.aspect)) {
      if (viewSettings.decorations.across == 0) viewSettings.decorations.across = panelsAcross(cells);
      cells = layOutFigure(*page.scene, viewSettings, {0, 0, width, 8 * width}, font);
    }
    QRect used;
    for (const Cell& cell : cells) used |= cell.bounds;
    area = {0, used.top(), width, used.height()};
  }

  ViewSettings viewSettings;
  QRect area;
  std::vector<Cell> cells;
};

/// A `density` of 0 draws each picture with one pixel for a sample.
void paintPage(const Page& page, const Sheet& sheet, QPainter& painter, double density) {
  painter.fillRect(sheet.area, page.palette.window());
  painter.setPen(page.palette.color(QPalette::WindowText));
  const auto write = [&](const QString& text, int top, int size, bool bold) {
    QFont font = pageFont(page.font, size);
    font.setBold(bold);
    painter.setFont(font);
    const int width = sheet.area.width() - 40;
    painter.drawText(QRect(20, top, width, 2 * size), Qt::AlignHCenter,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, width));
  };
  if (page.setup.isSlide) {
    write(page.title, 10, 22, true);
    write(subtitleOf(*page.scene), 40, 14, false);
  }
  painter.setFont(pageFont(page.font));
  FigurePainter().paint(painter, page.scene, sheet.viewSettings, sheet.cells, page.palette, density);
}

}  // namespace

QSizeF Page::size() const {
  const QRect area = Sheet(*this).area;
  return QSizeF(1, static_cast<double>(area.height()) / area.width()) * widthInMm(setup);
}

QImage Page::image() const {
  return image(static_cast<int>(
      std::lround(setup.unit == PageSetup::Unit::pixels ? setup.width : setup.width / mmPerInch * 600)));
}

QImage Page::image(int width) const {
  const Sheet sheet(*this);
  const double density = static_cast<double>(width) / sheet.area.width();
  QImage image(width,
               setup.isSlide ? width * 9 / 16 : static_cast<int>(std::lround(sheet.area.height() * density)),
               QImage::Format_RGB32);
  if (image.isNull()) throw InputError("The figure is too large for memory: make it narrower.");
  QPainter painter(&image);
  painter.setWindow(sheet.area);
  paintPage(*this, sheet, painter, density);
  painter.end();
  const auto dotsPerMetre = static_cast<int>(std::lround(1000 * width / widthInMm(setup)));
  image.setDotsPerMeterX(dotsPerMetre);
  image.setDotsPerMeterY(dotsPerMetre);
  return image;
}

void Page::save(const std::string& path) const {
  const Sheet sheet(*this);
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  if (lower_case(path).ends_with(".pdf")) {
    QPdfWriter writer(&buffer);
    writer.setTitle(title);
    writer.setPageSize(QPageSize(size(), QPageSize::Millimeter, {}, QPageSize::ExactMatch));
    writer.setPageMargins({});
    QPainter painter(&writer);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    painter.setWindow(sheet.area);
    paintPage(*this, sheet, painter, 0);
  } else if (lower_case(path).ends_with(".svg")) {
    // It takes a size in dots, and writes it in millimetres.
    constexpr int dotsPerMm = 100;
    QSvgGenerator generator;
    generator.setOutputDevice(&buffer);
    generator.setTitle(title.toHtmlEscaped());
    generator.setDescription("");
    generator.setResolution(static_cast<int>(std::lround(dotsPerMm * mmPerInch)));
    generator.setSize((size() * dotsPerMm).toSize());
    generator.setViewBox(sheet.area);
    QPainter painter(&generator);
    paintPage(*this, sheet, painter, 0);
  } else if (lower_case(path).ends_with(".png")) {
    image().save(&buffer, "PNG");
  } else {
    throw InputError(path + " names no kind of figure: end it in .pdf, .svg or .png.");
  }
  write_file(path, buffer.data().toStdString());
}

}  // namespace fftscope::ui
