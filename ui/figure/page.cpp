#include "ui/figure/page.hpp"

#include <QBuffer>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "core/formats/source.hpp"
#include "core/report/wording.hpp"
#include "core/system/output_file.hpp"
#include "ui/figure/error_histogram.hpp"
#include "ui/figure/figure_painter.hpp"
#include "ui/model/verdict_words.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr double mmPerInch = 25.4;
/// A page is laid out in units of which this many make the size of its text.
constexpr int textUnits = 12;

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

/// A paragraph at the top of a page. It takes as many lines as it needs.
struct Heading {
  QString text;
  QFont font;
  QRect area;
};

constexpr int headingFlags = Qt::AlignHCenter | Qt::TextWordWrap;

std::vector<Heading> headingsOf(const Page& page, int width) {
  const bool isSlide = page.setup.isSlide;
  // The caption of an older talk can be a paragraph.
  QFont title = pageFont(page.font, !isSlide ? 16 : (page.title.size() > 80 ? 19 : 30));
  title.setWeight(QFont::DemiBold);
  std::vector<Heading> headings;
  int top = isSlide ? 16 : 4;
  for (const auto& [text, font] :
       {std::pair(page.title, title), {page.subtitle, pageFont(page.font, isSlide ? 14 : textUnits)}}) {
    if (text.isEmpty()) continue;
    const int height = QFontMetrics(font).boundingRect({0, 0, width - 48, 0}, headingFlags, text).height();
    headings.push_back({text, font, {16, top, width - 32, height}});
    top += height + 6;
  }
  return headings;
}

struct Sheet {
  explicit Sheet(const Page& page) : viewSettings(page.viewSettings) {
    viewSettings.cursor.reset();
    viewSettings.finding.reset();
    const auto width = static_cast<int>(
        std::lround(widthInMm(page.setup) / mmPerInch * 72 * textUnits / page.setup.textPoints));
    const QFontMetrics font(pageFont(page.font));
    headings = headingsOf(page, width);
    const int top = headings.empty() ? 0 : headings.back().area.bottom() + 8;
    area = {0, 0, width, width * 9 / 16};
    if (page.setup.isSlide) {
      QRect free = area.adjusted(12, top, -12, -14);
      if (page.hasHistogram) {
        free.setRight(free.right() - width / 4);
        histogram = {free.right() + 12, free.center().y() - width / 12, width / 4 - 20, width / 6};
      }
      cells = layOutFigure(*page.scene, viewSettings, free, font);
      return;
    }

    // The page is as high as the panels that fill its width.
    const auto usedBy = [](const std::vector<Cell>& all) {
      return std::accumulate(all.begin(), all.end(), QRect(),
                             [](const QRect& used, const Cell& cell) { return used | cell.bounds; });
    };
    cells = layOutFigure(*page.scene, viewSettings, area, font);
    if (cells.empty()) return;
    if (const Mapping mapping = cells.front().mapping(*page.scene, viewSettings);
        !fills_panel(mapping.y.samples, mapping.x.samples, mapping.aspect)) {
      if (viewSettings.decorations.across == 0) viewSettings.decorations.across = panelsAcross(cells);
      cells = layOutFigure(*page.scene, viewSettings, {0, 0, width, 8 * width}, font);
    }
    const QRect used = usedBy(cells);
    for (Heading& heading : headings) heading.area.translate(0, used.top() - top);
    if (page.hasHistogram)
      histogram = {width / 6, used.bottom() + 2 * textUnits, 2 * width / 3, 9 * textUnits};
    area = QRect(0, used.top() - top, width, used.height() + top) | histogram;
  }

  ViewSettings viewSettings;
  QRect area;
  std::vector<Heading> headings;
  std::vector<Cell> cells;
  QRect histogram;
};

/// A `density` of 0 draws each picture with one pixel for a sample.
void paintPage(const Page& page, const Sheet& sheet, QPainter& painter, double density) {
  painter.fillRect(sheet.area, page.palette.window());
  painter.setPen(page.palette.color(QPalette::WindowText));
  for (const Heading& heading : sheet.headings) {
    painter.setFont(heading.font);
    painter.drawText(heading.area, headingFlags | Qt::TextDontClip, heading.text);
  }
  painter.setFont(pageFont(page.font));
  painter.drawText(sheet.area.adjusted(0, 0, -12, -6), Qt::AlignRight | Qt::AlignBottom, page.number);
  if (!sheet.histogram.isEmpty()) {
    painter.drawText(sheet.histogram.translated(0, -3 * textUnits / 2), Qt::AlignHCenter,
                     QObject::tr("Elements by the size of their difference"));
    paintErrorHistogram(painter, sheet.histogram, *page.scene, page.palette);
  }
  FigurePainter().paint(painter, page.scene, sheet.viewSettings, sheet.cells, page.palette, density);
}

}  // namespace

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
  QString experiment =
      parts.empty() ? "" : parts.join(", ").replace(QRegularExpression(R"(:(?=\d))"), " ") + ". ";
  if (!experiment.isEmpty()) experiment[0] = experiment[0].toUpper();
  if (comparison.progress == Comparison::Progress::running) return experiment;
  return experiment +
         inWindowWords(sentences(
             {headline(comparison), comparison.causes.empty() ? "" : comparison.causes.front().detail}));
}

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

std::string pdfOf(const std::vector<Page>& pages) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setTitle(pages.front().title);
  writer.setPageSize(QPageSize(pages.front().size(), QPageSize::Millimeter, {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  QPainter painter(&writer);
  painter.setRenderHint(QPainter::LosslessImageRendering);
  for (const Page& page : pages) {
    if (&page != pages.data()) writer.newPage();
    const Sheet sheet(page);
    painter.setWindow(sheet.area);
    paintPage(page, sheet, painter, 0);
  }
  painter.end();
  return buffer.data().toStdString();
}

void Page::save(const std::string& path) const {
  if (lower_case(path).ends_with(".pdf")) return write_file(path, pdfOf({*this}));
  const Sheet sheet(*this);
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  if (lower_case(path).ends_with(".svg")) {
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
