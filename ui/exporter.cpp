#include "ui/exporter.hpp"

#include <fmt/format.h>

#include <QtWidgets>
#include <filesystem>

#include "core/compare/requests.hpp"
#include "core/formats/load.hpp"
#include "core/report/command_line.hpp"
#include "core/report/report.hpp"
#include "core/report/series_wording.hpp"
#include "core/system/overwriting.hpp"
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
  connect(&job_, &LatestJob::failed, this,
          [this](const std::exception_ptr& error) { workspace_.document().reportFailure(error); });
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

void Exporter::askAndSave(const QString& title, const QStringList& filters, const Writer& write) {
  askWhereToSave(&window_, title, filters, [this, write](const QString& path) {
    queue_.emplace_back(
        [=, this, sources = sourcesOf(workspace_.state())](const LatestJob::Context& context) {
          refuse_overwriting(sources, {path.toStdString()});
          write(path.toStdString());
          context.deliver([=, this] { Q_EMIT workspace_.told(tr("Saved %1").arg(path)); });
        });
    writeNext();
  });
}

QAction* Exporter::addExport(QMenu& menu, const QString& title, const QStringList& filters,
                             const std::function<Writer()>& prepare) {
  return menu.addAction(title, this, [=, this] {
    workspace_.document().attempt([&] { askAndSave(title.chopped(1), filters, prepare()); });
  });
}

void Exporter::exportFigure() {
  const Page page{workspace_.scene(), workspace_.viewSettings(), qs(workspace_.state().title),
                  window_.palette(), window_.font()};
  if (page.scene->tiles.empty()) throw InputError("There is no picture to export yet.");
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

void Exporter::addDataExports(QMenu& menu) {
  const std::array actions{addExport(menu, tr("Edited data…"), writableFilters(),
                                     [this]() -> Writer {
                                       return
                                           [viewing = workspace_.state().viewing](const std::string& path) {
                                             save_array(path, edited_array(viewing.data, viewing.spec));
                                           };
                                     }),
                           addExport(menu, tr("Transformed data…"), writableFilters(), [this]() -> Writer {
                             return [viewing = workspace_.state().viewing](const std::string& path) {
                               save_array(path, transformed_array(viewing.data, viewing.spec));
                             };
                           })};
  actions.front()->setShortcut(QKeySequence::Save);
  connect(&workspace_, &Workspace::situationChanged, this, [this, actions] {
    for (QAction* action : actions) action->setVisible(workspace_.views());
  });
  addExport(menu, tr("Values of the active panel…"), writableFilters(), [this]() -> Writer {
    const Scene& scene = *workspace_.scene();
    if (scene.tiles.empty()) throw InputError("There are no values to export yet.");
    const Tile& tile = workspace_.viewSettings().activeTile(scene);
    return [subject = scene.columns[tile.column].subject, row = tile.row](const std::string& path) {
      if (row != Row::difference) return save_array(path, row == Row::a ? subject.a : subject.b);
      save_array(path, Array::generate(subject.a.shape(), common_type(subject.a.type(), subject.b.type()),
                                       [&](Index i) { return subject.b[i] - subject.a[i]; }));
    };
  });
}

void Exporter::fill(QMenu& menu) {
  menu.addAction(tr("Figure or frames…"), QKeySequence(Qt::CTRL | Qt::Key_E), this,
                 [this] { workspace_.document().attempt([this] { exportFigure(); }); });
  QAction* report = menu.addAction(tr("Report…"), this,
                                   [this] { workspace_.document().attempt([this] { exportReport(); }); });
  menu.addSeparator();
  addDataExports(menu);
  QAction* capture = addExport(menu, tr("Capture…"), {"HDF5 (*.h5)"}, [this]() -> Writer {
    return [comparison = finishedComparison(),
            sources = sourcesOf(workspace_.state())](const std::string& path) {
      Capture saved = capture_of(*comparison);
      saved.sources.insert(saved.sources.end(), sources.begin(), sources.end());
      write_capture(path, saved);
    };
  });
  QAction* experiment = addExport(menu, tr("Experiment…"), {"JSON (*.json)"}, [this]() -> Writer {
    return [json = experiment_to_json(workspace_.state().request.experiment)](const std::string& path) {
      write_file(path, json + "\n");
    };
  });
  QAction* steps = addExport(menu, tr("Timeline as CSV…"), {"CSV (*.csv)"}, [this]() -> Writer {
    return [csv = timeline_csv(*workspace_.series().timeline())](const std::string& path) {
      write_file(path, csv);
    };
  });
  steps->setVisible(false);
  connect(&workspace_.series(), &SeriesModel::timelineChanged, this,
          [this, steps] { steps->setVisible(workspace_.series().timeline() != nullptr); });
  menu.addSeparator();
  QAction* copy = menu.addAction(tr("Copy as command line"), QKeySequence(Qt::CTRL | Qt::SHIFT | Qt::Key_C),
                                 this, [this] {
                                   workspace_.document().attempt([this] {
                                     QApplication::clipboard()->setText(qs(command()));
                                     Q_EMIT workspace_.told(tr("Copied the command"));
                                   });
                                 });
  connect(&workspace_, &Workspace::situationChanged, this, [=, this] {
    for (QAction* action : {report, capture, experiment, copy}) action->setVisible(!workspace_.views());
  });
  capture->setShortcut(QKeySequence::Save);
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
