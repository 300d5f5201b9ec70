#pragma once

#include "ui/centre.hpp"
#include "ui/clipboard.hpp"
#include "ui/exporter.hpp"
#include "ui/model/engine_list.hpp"
#include "ui/widgets/control_panel.hpp"

namespace fftscope::ui {

/// What commands act on. All of it outlives them.
struct WindowParts {
  QMainWindow& window;
  Workspace& workspace;
  Commands& commands;
  Opener& opener;
  Exporter& exporter;
  Clipboard& clipboard;
  Talk& talk;
  Finder& finder;
  EngineList& engines;
  ProgramRun& program;
  Docks& docks;
  ControlPanel& controls;
  Centre& centre;
};

/// A menu that tests and buttons can find by its title.
template <class Parent>
QMenu& addMenuTo(Parent& parent, const QString& title) {
  QMenu* menu = parent.addMenu(title);
  menu->setObjectName(QString(title).remove('&'));
  return *menu;
}

void fillFileMenu(QMenu& menu, const WindowParts& parts);
void fillEditMenu(QMenu& menu, const WindowParts& parts);
void fillViewMenu(QMenu& menu, const WindowParts& parts);
void fillRunMenu(QMenu& menu, const WindowParts& parts);
void fillPresentMenu(QMenu& menu, const WindowParts& parts);
void fillHelpMenu(QMenu& menu, const WindowParts& parts);

/// The dialog of other machines. It connects to the one that is named, if any is.
void showMachines(QWidget& window, EngineList& engines, const std::string& toConnect = {});

}  // namespace fftscope::ui
