#include "ui/dialogs/checks.hpp"

#include "core/report/wording.hpp"
#include "core/run/single_transform.hpp"
#include "core/system/output_file.hpp"
#include "ui/dialogs/check_dialog.hpp"
#include "ui/dialogs/source_dialogs.hpp"
#include "ui/plots/charts.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

QSpinBox* countOption(CheckDialog* dialog, const QString& label, int value) {
  auto* box = new QSpinBox;
  box->setObjectName("count");
  box->setRange(2, 100000);
  box->setValue(value);
  dialog->addOption(label, box);
  return box;
}

std::vector<std::string> liveEngines(const ArrayRequest& request) {
  std::vector<std::string> engines;
  for (const Side& side : request.sides) {
    if (const auto* engine = std::get_if<std::string>(&side)) engines.push_back(*engine);
  }
  if (engines.empty())
    throw InputError("This check runs engines: open an input, and choose an engine as A or B.");
  return engines;
}

/// A check that is the window's own experiment with one count changed.
void showVariation(CheckDialog* dialog, Document& document, QSpinBox* count, void (*vary)(ArrayRequest&, int),
                   void (*draw)(Plot&, const Comparison&)) {
  dialog->setWork([=, &document](const std::shared_ptr<EnginePool>& pool) {
    return [=, request = document.request(),
            times = count->value()](const LatestJob::Context& context) mutable {
      const auto engines = liveEngines(request);
      request.sides = {engines.begin(), engines.end()};
      request.keeps_stages = true;
      vary(request, times);
      Comparison comparison = run_comparison(*pool, request, context.stop, {[&](const std::string& status) {
        context.deliver([=] { dialog->setProgress(qs(status)); });
      }});
      diagnose_comparison(comparison, context.stop);
      if (!comparison.error().empty()) throw EngineError(comparison.error());
      context.deliver([=] {
        draw(dialog->plot(), comparison);
        dialog->setResult(
            qs(headline(comparison) + " " +
               (comparison.causes.empty() ? explanation(comparison) : finding(comparison.causes.front()))));
      });
    };
  });
  QObject::connect(
      dialog->addAction("showInWindow", QObject::tr("Show in the window")), &QPushButton::clicked, dialog,
      [=, &document] { document.change([&](ArrayRequest& request) { vary(request, count->value()); }); });
  dialog->show();
}

void openNearest(const Plot& plot, const Sweep& sweep, const std::string& engine, QPointF click,
                 Document& document) {
  const SweepPoint* nearest = nullptr;
  double least = 12;
  for (const SweepPoint& point : sweep.points) {
    const double distance = point.verdict ? QLineF(sweepPixel(plot, point), click).length() : least;
    if (distance < std::exchange(least, std::min(least, distance))) nearest = &point;
  }
  if (nearest == nullptr) return;
  const OpenRequest toOpen{{nearest->experiment.input}, nearest->experiment, true, {"reference", engine}};
  document.open([toOpen](const ShowEarly& showEarly) { return load(toOpen, showEarly); });
}

}  // namespace

void showRepeats(QWidget* parent, Document& document) {
  auto* dialog = new CheckDialog(parent, document.machines(), QObject::tr("Repeats"),
                                 QObject::tr("Executes each fresh plan many times into a poisoned buffer. "
                                             "Every result must equal the first, bit for bit."),
                                 QObject::tr("execution"), QObject::tr("elements wrong"));
  showVariation(
      dialog, document, countOption(dialog, QObject::tr("Executions"), 20),
      [](ArrayRequest& request, int count) { request.executions = count; }, drawRepeats);
}

void showDrift(QWidget* parent, Document& document) {
  auto* dialog = new CheckDialog(
      parent, document.machines(), QObject::tr("Drift"),
      QObject::tr(
          "Feeds the output back in, and holds each round's error against what rounding can accumulate."),
      QObject::tr("round"), QObject::tr("relative L2 error"));
  const auto vary = [](ArrayRequest& request, int count) {
    Experiment& experiment = request.experiment;
    experiment.iterations = count;
    if (experiment.operation == Operation::convolve || experiment.operation == Operation::roundtrip) return;
    experiment = with_operation(experiment, Operation::roundtrip);
  };
  showVariation(dialog, document, countOption(dialog, QObject::tr("Rounds"), 100), vary, drawDrift);
}

void showSweep(QWidget* parent, Document& document, const EngineList& engines) {
  auto* dialog = new CheckDialog(parent, document.machines(), QObject::tr("Sweep"),
                                 QObject::tr("Tries many sizes on one engine, as r2c, c2r and c2c in both "
                                             "precisions. Click a point to open it in the window."),
                                 QObject::tr("points in the transform"), QObject::tr("relative L2 error"));
  auto* engine = new QComboBox;
  engine->setObjectName("engine");
  engine->setEditable(true);
  for (const EngineList::Entry& entry : engines.entries()) engine->addItem(qs(entry.engine));
  engine->setCurrentIndex(std::max(0, engine->findText("cuda:0")));
  auto* sizes = new QLineEdit;
  sizes->setObjectName("sizes");
  sizes->setPlaceholderText(QObject::tr("Empty for the default sizes, or as in 1000, 48x64, 100..200:10"));
  dialog->addOption(QObject::tr("Engine"), engine, 1);
  dialog->addOption(QObject::tr("Sizes"), sizes, 2);

  const auto shown = std::make_shared<std::pair<std::string, Sweep>>();
  dialog->setWork([=](const std::shared_ptr<EnginePool>& pool) {
    return [=, name = engine->currentText().toStdString(),
            text = sizes->text().trimmed().toStdString()](const LatestJob::Context& context) {
      QElapsedTimer sinceDrawn;
      const auto publish = [&](const Sweep& sweep) {
        const bool finished = sweep.points.size() == sweep.planned;
        if (!finished && sinceDrawn.isValid() && !sinceDrawn.hasExpired(250)) return;
        sinceDrawn.start();
        context.deliver([=] {
          *shown = {name, sweep};
          drawSweep(dialog->plot(), sweep);
          dialog->setProgress(QObject::tr("%1 of %2").arg(sweep.points.size()).arg(sweep.planned),
                              sweep.points.size(), sweep.planned);
          if (!finished) return;
          QStringList lines{qs(sweep.summary()) + QObject::tr(" Click a point to open it.")};
          for (const std::string& note : sweep.notes) lines << qs(note);
          dialog->setResult(lines.join('\n'));
        });
      };
      pool->machines()->connect_for({name});
      run_sweep(*pool, {name, text.empty() ? default_sweep_sizes() : parse_sizes(text)}, context.stop,
                publish);
    };
  });
  QObject::connect(&dialog->plot(), &QCustomPlot::mousePress, dialog, [=, &document](QMouseEvent* event) {
    openNearest(dialog->plot(), shown->second, shown->first, event->position(), document);
  });
  QObject::connect(
      dialog->addAction("saveCsv", QObject::tr("Save as CSV…")), &QPushButton::clicked, dialog, [=] {
        askWhereToSave(dialog, QObject::tr("Save the sweep"), {"CSV (*.csv)"}, [=](const QString& path) {
          try {
            write_file(path.toStdString(), shown->second.csv());
          } catch (const Error& error) {
            dialog->setResult("⚠ " + qs(error.what()));
          }
        });
      });
  dialog->show();
}

void showBench(QWidget* parent, Document& document) {
  auto* dialog = new CheckDialog(parent, document.machines(), QObject::tr("Benchmark"),
                                 QObject::tr("Times the window's experiment on its engines, with warm plans. "
                                             "FFTW first spends some seconds learning its fastest plan."),
                                 "", QObject::tr("milliseconds"));
  QSpinBox* runs = countOption(dialog, QObject::tr("Timed runs"), 9);
  dialog->setWork([=, &document](const std::shared_ptr<EnginePool>& pool) {
    return [=, request = document.request(), count = runs->value()](const LatestJob::Context& context) {
      std::vector<BenchResult> results;
      QStringList lines;
      for (const std::string& engine : liveEngines(request)) {
        context.deliver([=] { dialog->setProgress(QObject::tr("Timing %1").arg(qs(engine))); });
        const BenchResult& result = results.emplace_back(
            run_bench(*pool, engine, {request.experiment, request.operands}, count, context.stop));
        lines << QObject::tr("%1: executes in %2, and %3 from host to host.")
                     .arg(qs(result.label), qs(format_seconds(result.timings.execute)),
                          qs(format_seconds(result.total)));
      }
      context.deliver([=] {
        drawBench(dialog->plot(), results);
        dialog->setResult(lines.join('\n'));
      });
    };
  });
  dialog->show();
}

void showDevices(QWidget* parent, EngineList& engines) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, QObject::tr("Devices"), engines.description(),
                              QMessageBox::Close, parent);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->setTextFormat(Qt::PlainText);
  QObject::connect(&engines, &EngineList::changed, box,
                   [box, &engines] { box->setText(engines.description()); });
  engines.discover();
  box->open();
}

}  // namespace fftscope::ui
