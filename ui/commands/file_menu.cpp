#include "ui/commands/menus.hpp"

#include "ui/model/examples.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

void addExamples(QMenu& menu, const WindowParts& parts) {
  for (std::size_t index = 0; index < examples().size(); ++index) {
    const Example& example = examples()[index];
    if (index > 0 && example.group != examples()[index - 1].group) menu.addSection(qs(example.group));
    parts.commands.add(menu, {{}, qs(example.title), {}, [&] { parts.opener.openExample(example.name); }});
  }
}

void popUp(QMenu& menu, const QWidget& over) {
  menu.popup(over.mapToGlobal(over.rect().center()) - QRect({}, menu.sizeHint()).center());
}

}  // namespace

void fillFileMenu(QMenu& menu, const WindowParts& parts) {
  Commands& commands = parts.commands;
  Opener& opener = parts.opener;
  commands.add(menu, {{}, QObject::tr("Open…"), {QKeySequence::Open}, [&] { opener.chooseFiles(); }});
  commands.add(
      menu, {"openImage", QObject::tr("Open an image and convolve it…"), {}, [&] { opener.chooseImage(); }});
  commands.add(menu, {{}, QObject::tr("Open a folder of slices…"), {}, [&] { opener.chooseFolder(); }});
  QMenu& recent = addMenuTo(menu, QObject::tr("Recent"));
  QObject::connect(&recent, &QMenu::aboutToShow, &opener, [&] { opener.fillRecent(recent); });
  commands.add(menu, {{},
                      QObject::tr("Reopen what was open last time"),
                      {Qt::CTRL | Qt::SHIFT | Qt::Key_O},
                      [&] { parts.talk.reopenLastTime(); },
                      unless(Talk::hasLastTime, QObject::tr("Nothing was open last time."))});
  menu.addSeparator();
  commands.add(menu,
               {"compareResults", QObject::tr("Compare results…"), {}, [&] { opener.chooseTwoResults(); }});
  commands.add(menu,
               {{}, QObject::tr("Compare two folders of dumps…"), {}, [&] { opener.chooseDumpFolders(); }});
  commands.add(menu,
               {"addResults", QObject::tr("Add results to compare…"), {}, [&] { opener.chooseResults(); }});
  menu.addSeparator();
  QMenu& lessons = addMenuTo(menu, QObject::tr("Examples"));
  addExamples(lessons, parts);
  commands.add(menu, {"listExamples", QObject::tr("List the examples"), {Qt::Key_E}, [&] {
                        popUp(lessons, parts.centre);
                      }});
  menu.addSeparator();
  commands.add(menu, {{}, QObject::tr("Save a capture, or the edited data…"), {QKeySequence::Save}, [&] {
                        commands.run(parts.workspace.views() ? "exportEdited" : "exportCapture");
                      }});
  parts.exporter.addCommands(addMenuTo(menu, QObject::tr("Export")), commands);
  menu.addSeparator();
  commands.add(menu, {{}, QObject::tr("Quit"), {Qt::CTRL | Qt::Key_Q}, [&] { parts.window.close(); }});
}

}  // namespace fftscope::ui
