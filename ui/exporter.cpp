#include "ui/exporter.hpp"

#include <fmt/ranges.h>

#include <QtWidgets>
#include <filesystem>

#include "core/compare/request_loading.hpp"
#include "core/formats/load.hpp"
#include "core/formats/overwriting.hpp"
#include "core/report/command_line.hpp"
#include "core/report/report.hpp"
#include "core/report/series_wording.hpp"
#include "ui/dialogs/figure_dialog.hpp"
#include "ui/dialogs/source_dialogs.hpp"
#include "ui/model/file_watch.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// "scan.png" gives scan-000.png and so on. The colour scales stay as the page has them.
void saveFrames(Page page, SceneSource source, const FrameSeries& series, const std::string& path) {
  for (auto& [key, scale] : page.scene->scalesByKey()) source.content.heldScales[key] = scale;
  const std::filesystem::path named = path;
  std::vector<std::string> paths;
  for (Index frame = 0; frame < series.count; ++frame) {
    paths.push_back(named.parent_path() /
                    fmt::format("{}-{:0{}}{}", named.stem().string(), frame,
                                std::max<std::size_t>(3, std::to_string(series.count - 1).size()),
                                named.extension().string()));
    if (std::filesystem::exists(paths.back()))
      throw InputError(paths.back() + " exists, so no frame was saved: choose another name.");
  }
  for (Index frame = 0; frame < series.count; ++frame) {
    series.moveTo(source, frame);
    page.scene = std::make_shared<const Scene>(source.build({}));
    page.save(paths[frame]);
  }
}

/// Empty unless the scene is one of measures.
std::string measuresHtml(const Scene& scene) {
  std::vector<MeasuredResult> results;
  for (const MeasuredPair& pair : scene.pairs) {
    if (pair.obstacle.isEmpty()) results.push_back({pair.name.toStdString(), pair.fit});
  }
  return results.empty() ? ""
                         : measures_html(short_name(scene.viewing->source), scene.viewing->data, results);
}

}  // namespace

Exporter::Exporter(QWidget& window, Workspace& workspace) : window_(window), workspace_(workspace) {
  connect(&job_, &LatestJob::failed, &workspace.document(), &Document::reportFailure);
  connect(&job_, &LatestJob::busyChanged, this, &Exporter::writeNext);
}

void Exporter::writeNext() {
  if (job_.busy() || queue_.empty()) return;
  job_.start(std::move(queue_.front()));
  queue_.pop_front();
}

ComparisonPtr Exporter::finishedComparison() const {
  const Document& document = workspace_.document();
  if (!document.judged() || document.stale() || workspace_.series().stale() ||
      document.judged()->progress != Comparison::Progress::diagnosed) {
    throw InputError("There is no finished verdict to export yet: wait for it, or press Run again.");
  }
  return document.judged();
}

void Exporter::askAndSave(const QString& title, const QStringList& filters, const Writer& write,
                          const Writer& saved) {
  askWhereToSave(&window_, title, filters, [this, write, saved](const QString& path) {
    queue_.emplace_back(
        [=, this, sources = sourcesOf(workspace_.state())](const LatestJob::Context& context) {
          refuse_overwriting(sources, {path.toStdString()});
          write(path.toStdString());
          context.deliver([=, this] {
            if (saved) saved(path.toStdString());
            Q_EMIT workspace_.told(tr("Saved %1").arg(path));
          });
        });
    writeNext();
  });
}

void Exporter::exportFigure() {
  const Page page{workspace_.scene(), workspace_.viewSettings(), qs(workspace_.state().title),
                  window_.palette(), window_.font()};

  const SceneSource source = workspace_.sceneSource();
  auto* dialog = new FigureDialog(&window_, page, frameSeriesOf(source, *page.scene));
  connect(dialog, &QDialog::accepted, this, [this, dialog, source] {
    QStringList filters{"PDF (*.pdf)", "SVG (*.svg)", "PNG (*.png)"};
    if (dialog->series() || dialog->page().setup.unit == PageSetup::Unit::pixels) filters.move(2, 0);
    askAndSave(tr("Figure"), filters,
               [source, chosen = dialog->page(), series = dialog->series()](const std::string& path) {
                 series ? saveFrames(chosen, source, *series, path) : chosen.save(path);
               });
  });
  dialog->open();
}

void Exporter::exportReport() {
  const ComparisonPtr comparison = finishedComparison();
  const Scene& scene = *workspace_.scene();
  const Shape slice = scene.comparison && !scene.columns.empty() ? scene.columns.front().slice : Shape();
  auto* dialog = new QInputDialog(&window_);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setOption(QInputDialog::UsePlainTextEditForTextInput);
  dialog->setWindowTitle(tr("Report"));
  dialog->setLabelText(tr("A note for the report, if you like:"));
  const auto page = [comparison, slice, series = workspace_.state().series, shown = workspace_.scene(),
                     line = command(), sources = sourcesOf(workspace_.state())](const std::string& note) {
    if (series) return html_report(*series, line, {.note = note, .sources = sources});
    return html_report(
        *comparison, line,
        {.note = note, .slice = slice, .opening_html = measuresHtml(*shown), .sources = sources});
  };
  connect(dialog, &QInputDialog::textValueSelected, this, [this, page](const QString& note) {
    askAndSave(tr("Report"), {"HTML (*.html)"},
               [=](const std::string& path) { write_file(path, page(note.toStdString())); });
  });
  dialog->open();
}

void Exporter::exportValues() {
  const Scene& scene = *workspace_.scene();
  const Tile& tile = workspace_.viewSettings().activeTile(scene);
  askAndSave(tr("Values"), writableFilters(),
             [subject = scene.columns[tile.column].subject, row = tile.row](const std::string& path) {
               if (row != Row::difference) return save_array(path, row == Row::a ? subject.a : subject.b);
               save_array(path,
                          Array::generate(subject.a.shape(), common_type(subject.a.type(), subject.b.type()),
                                          [&](Index i) { return subject.b[i] - subject.a[i]; }));
             });
}

void Exporter::exportCapture() {
  askAndSave(
      tr("Capture"), {"HDF5 (*.h5)"},
      [comparison = finishedComparison(), sources = sourcesOf(workspace_.state())](const std::string& path) {
        Capture saved = capture_of(*comparison);
        saved.sources.insert(saved.sources.end(), sources.begin(), sources.end());
        write_capture(path, saved);
      });
}

void Exporter::addCommands(QMenu& menu, Commands& commands) {
  const Obstacle hasPictures = needsPicture(workspace_);
  const Obstacle views = unless([this] { return workspace_.views(); },
                                tr("This saves an array that is being viewed: click its thumbnail."));
  const Obstacle compares =
      unless([this] { return !workspace_.views(); }, tr("This needs a comparison or an experiment."));
  const auto saveText = [this](const QString& title, const QString& filter, const std::string& text) {
    askAndSave(title, {filter}, [text](const std::string& path) { write_file(path, text); });
  };
  const auto saveViewed = [this](const QString& title, auto arrayOf) {
    askAndSave(title, writableFilters(),
               [arrayOf, viewing = workspace_.state().viewing](const std::string& path) {
                 save_array(path, arrayOf(viewing.data, viewing.spec, {}));
               });
  };

  commands.add(menu, {"exportFigure",
                      tr("Figure or frames…"),
                      {Qt::CTRL | Qt::Key_E},
                      [this] { exportFigure(); },
                      hasPictures});
  commands.add(menu, {"exportReport", tr("Report…"), {}, [this] { exportReport(); }, compares});
  menu.addSeparator();
  commands.add(
      menu,
      {"exportEdited", tr("Edited data…"), {}, [=] { saveViewed(tr("Edited data"), edited_array); }, views});
  commands.add(menu, {{},
                      tr("Transformed data…"),
                      {},
                      [=] { saveViewed(tr("Transformed data"), transformed_array); },
                      views});
  commands.add(menu, {{}, tr("Values of the active panel…"), {}, [this] { exportValues(); }, hasPictures});
  commands.add(menu, {"exportCapture", tr("Capture…"), {}, [this] { exportCapture(); }, compares});
  commands.add(menu, {{},
                      tr("Experiment…"),
                      {},
                      [=, this] {
                        saveText(tr("Experiment"), "JSON (*.json)",
                                 experiment_to_json(workspace_.state().request.experiment) + "\n");
                      },
                      compares});
  commands.add(
      menu,
      {{},
       tr("Timeline as CSV…"),
       {},
       [=, this] { saveText(tr("Timeline"), "CSV (*.csv)", timeline_csv(*workspace_.series().timeline())); },
       unless([this] { return workspace_.series().timeline() != nullptr; },
              tr("Only a series has a timeline."))});
  menu.addSeparator();
  const auto copyCommand = [this] {
    QApplication::clipboard()->setText(qs(command()));
    Q_EMIT workspace_.told(tr("Copied the command"));
  };
  commands.add(menu,
               {{}, tr("Copy as command line"), {Qt::CTRL | Qt::SHIFT | Qt::Key_C}, copyCommand, compares});
}

std::string Exporter::command() const {
  if (const SeriesPtr& series = workspace_.state().series; series && !workspace_.measures())
    return command_line(*series);
  std::string line = command_line(*finishedComparison(), workspace_.state().captures);
  if (!workspace_.measures()) return line;
  if (workspace_.state().viewing.result > 0)
    throw InputError("The command line measures against its first result: make that the reference.");
  const FitChoice& fit = workspace_.content().fit;
  std::vector<std::string> fitted;
  for (const auto& [name, on] : {std::pair("scale", fit.scale), {"phase", fit.phase}, {"shift", fit.shift}}) {
    if (on) fitted.emplace_back(name);
  }
  return fmt::format("{} --metrics{}{}", line, fitted.empty() ? "" : " --fit ", fmt::join(fitted, ","));
}

}  // namespace fftscope::ui
