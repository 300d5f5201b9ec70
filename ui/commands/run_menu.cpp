#include "ui/commands/menus.hpp"

#include "core/formats/input_file.hpp"
#include "core/system/output_file.hpp"
#include "ui/dialogs/checks.hpp"
#include "ui/dialogs/machines_dialog.hpp"

namespace fftscope::ui {

void showMachines(QWidget& window, EngineList& engines, const std::string& toConnect) {
  auto* dialog = window.findChild<MachinesDialog*>();
  if (dialog == nullptr) dialog = new MachinesDialog(&window, engines.machines());
  if (!toConnect.empty()) dialog->connectTo(toConnect);
  dialog->show();
  dialog->raise();
}

void fillRunMenu(QMenu& menu, const WindowParts& parts) {
  Commands& commands = parts.commands;
  Workspace& workspace = parts.workspace;
  Document& document = workspace.document();
  QWidget* window = &parts.window;
  const auto nudge = [&](int direction) {
    if (ValueSlider* slider = parts.controls.leadingSlider()) return slider->nudge(direction);
    workspace.stepSlice(direction);
  };
  const Obstacle hasSlider =
      unless([&] { return parts.controls.leadingSlider() != nullptr || workspace.steppedAxis(); },
             QObject::tr("There is no filter, kernel or slider to change."));
  const auto saveCalls = [&] {
    parts.exporter.askAndSave(
        QObject::tr("The program's calls"), {"HDF5 (*.h5)"},
        [capture = parts.program.capture()](const std::string& path) {
          write_file(path, InputFile(capture).text());
        },
        [&, capture = parts.program.capture()](const std::string& path) {
          parts.program.moveTo(capture, path);
        });
  };

  commands.add(menu, {"checkProgram", QObject::tr("Check a program…"), {Qt::CTRL | Qt::Key_R}, [&] {
                        parts.docks.setUse(Docks::Use::program);
                        parts.program.showFindings();
                      }});
  commands.add(menu, {"saveCalls",
                      QObject::tr("Save what was found in the program…"),
                      {},
                      saveCalls,
                      unless([&] { return !parts.program.capture().empty(); },
                             QObject::tr("No program has been checked yet."))});
  menu.addSeparator();
  commands.add(
      menu,
      {{}, QObject::tr("Raise the filter or the kernel's size"), {Qt::Key_Up}, [=] { nudge(1); }, hasSlider});
  commands.add(menu, {{},
                      QObject::tr("Lower the filter or the kernel's size"),
                      {Qt::Key_Down},
                      [=] { nudge(-1); },
                      hasSlider});
  menu.addSeparator();
  const Obstacle runs =
      unless([&] { return !workspace.views(); },
             QObject::tr("This checks an experiment: first run the data on the CPU and the GPU."));
  commands.add(menu,
               {{}, QObject::tr("Repeats…"), {}, [=, &document] { showRepeats(window, document); }, runs});
  commands.add(menu, {{}, QObject::tr("Sweep over sizes…"), {}, [&, window] {
                        showSweep(window, document, parts.engines);
                      }});
  commands.add(
      menu,
      {{}, QObject::tr("Drift over iterations…"), {}, [=, &document] { showDrift(window, document); }, runs});
  commands.add(menu,
               {{}, QObject::tr("Benchmark…"), {}, [=, &document] { showBench(window, document); }, runs});
  menu.addSeparator();
  commands.add(menu, {{}, QObject::tr("GPUs and cuFFT builds…"), {}, [&, window] {
                        showDevices(window, parts.engines);
                      }});
  commands.add(menu,
               {{}, QObject::tr("Add machine…"), {}, [&] { showMachines(parts.window, parts.engines); }});
  QObject::connect(&menu, &QMenu::aboutToShow, &parts.engines, &EngineList::discover);
}

}  // namespace fftscope::ui
