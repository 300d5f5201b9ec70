#include "ui/exporter.hpp"

#include <QApplication>
#include <QClipboard>

#include "core/analysis/command_line.hpp"
#include "core/analysis/report.hpp"
#include "core/analysis/requests.hpp"
#include "core/io/load.hpp"
#include "core/io/overwriting.hpp"
#include "ui/dialogs/source_dialogs.hpp"
#include "ui/figure/slide.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

Exporter::Exporter(QWidget& window, Workspace& workspace) : window_(window), workspace_(workspace) {
  connect(&job_, &LatestJob::failed, this,
          [this](const std::exception_ptr& error) { workspace_.document().report(qs(message_of(error))); });
  connect(&job_, &LatestJob::busyChanged, this, &Exporter::writeNext);
}

void Exporter::writeNext() {
  if (job_.busy() || queue_.empty()) return;
  job_.start(std::move(queue_.front()));
  queue_.pop_front();
}

StudyPtr Exporter::finishedStudy() const {
  const Document& document = workspace_.document();
  if (!document.judged() || document.stale() || document.judged()->progress != Study::Progress::diagnosed) {
    throw InputError("There is no finished verdict to export yet: wait for it, or press Run again.");
  }
  return document.judged();
}

Exporter::Writer Exporter::figureWriter(bool onePanel) const {
  Slide slide{workspace_.scene(), workspace_.look(), qs(workspace_.document().opening().title),
              window_.palette(), window_.font()};
  if (slide.scene->tiles.empty()) throw InputError("There is no picture to export yet.");
  if (onePanel)
    slide.look.enlarged =
        slide.look.enlarged.value_or(std::min(slide.look.active, slide.scene->tiles.size() - 1));
  return [slide](const std::string& path) {
    write_file(path, (lower_case(path).ends_with(".pdf") ? slide.pdf() : slide.png()).toStdString());
  };
}

QAction* Exporter::addExport(QMenu& menu, const QString& title, const QStringList& filters,
                             const std::function<Writer()>& prepare) {
  return menu.addAction(title, this, [=, this] {
    try {
      askWhereToSave(&window_, title.chopped(1), filters, [this, write = prepare()](const QString& path) {
        queue_.emplace_back([=, this, sources = sourcesOf(workspace_.document().opening())](
                                const LatestJob::Context& context) {
          refuse_overwriting(sources, {path.toStdString()});
          write(path.toStdString());
          context.deliver([=, this] { Q_EMIT done(tr("Saved %1").arg(path)); });
        });
        writeNext();
      });
    } catch (const Error& error) {
      workspace_.document().report(qs(error.what()));
    }
  });
}

void Exporter::fill(QMenu& menu) {
  const QStringList pictures{"PNG (*.png)", "PDF (*.pdf)"};
  addExport(menu, tr("Figure…"), pictures, [this] {
    return figureWriter(false);
  })->setShortcut(Qt::CTRL | Qt::Key_E);
  addExport(menu, tr("Panel last pointed at…"), pictures, [this] { return figureWriter(true); });
  addExport(menu, tr("Report…"), {"HTML (*.html)"}, [this]() -> Writer {
    return [study = finishedStudy(),
            captures = workspace_.document().opening().captures](const std::string& path) {
      write_file(path, html_report(*study, command_line(*study, captures)));
    };
  });
  menu.addSeparator();
  addExport(menu, tr("Capture…"), {"HDF5 (*.h5)"}, [this]() -> Writer {
    return [study = finishedStudy()](const std::string& path) { write_capture(path, capture_of(*study)); };
  })->setShortcut(QKeySequence::Save);
  addExport(menu, tr("Values last pointed at…"), writableFilters(), [this]() -> Writer {
    const Scene& scene = *workspace_.scene();
    if (scene.tiles.empty()) throw InputError("There are no values to export yet.");
    const Tile& tile = workspace_.look().activeTile(scene);
    return [subject = scene.columns[tile.column].subject, row = tile.row](const std::string& path) {
      if (row != Row::difference) return save_array(path, row == Row::a ? subject.a : subject.b);
      save_array(path, Array::generate(subject.a.shape(), common_type(subject.a.type(), subject.b.type()),
                                       [&](Index i) { return subject.b[i] - subject.a[i]; }));
    };
  });
  addExport(menu, tr("Experiment…"), {"JSON (*.json)"}, [this]() -> Writer {
    return [json = experiment_to_json(workspace_.document().request().experiment)](const std::string& path) {
      write_file(path, json + "\n");
    };
  });
  menu.addSeparator();
  menu.addAction(tr("Copy as command line"), QKeySequence(Qt::CTRL | Qt::SHIFT | Qt::Key_C), this,
                 &Exporter::copyCommand);
}

void Exporter::copyCommand() {
  try {
    QApplication::clipboard()->setText(
        qs(command_line(*finishedStudy(), workspace_.document().opening().captures)));
    Q_EMIT done(tr("Copied the command"));
  } catch (const Error& error) {
    workspace_.document().report(qs(error.what()));
  }
}

}  // namespace fftscope::ui
