#include "ui/commands/menus.hpp"

#include "ui/figure/figure_view.hpp"

namespace fftscope::ui {
namespace {

/// The file under the pointer in the list, or else the one that is being viewed.
std::string chosenFile(const WindowParts& parts) {
  const std::string pointedAt = parts.controls.dataList().pointedAt();
  const DocumentState& state = parts.workspace.state();
  const bool viewsFile = parts.workspace.views() && state.example.empty() &&
                         (state.request.sides.empty() || state.files.contains(state.viewing.source));
  return pointedAt.empty() && viewsFile ? state.viewing.source : pointedAt;
}

}  // namespace

void fillEditMenu(QMenu& menu, const WindowParts& parts) {
  Commands& commands = parts.commands;
  Workspace& workspace = parts.workspace;
  Document& document = workspace.document();
  commands.add(menu, {"undo",
                      QObject::tr("Undo"),
                      {QKeySequence::Undo},
                      [&] { parts.talk.hasJustLost() ? parts.talk.bringBack() : document.undo(); },
                      unless([&] { return document.canUndo() || parts.talk.hasJustLost(); },
                             QObject::tr("There is nothing to undo."))});
  commands.add(menu, {"redo",
                      QObject::tr("Redo"),
                      {Qt::CTRL | Qt::SHIFT | Qt::Key_Z},
                      [&] { document.redo(); },
                      unless([&] { return document.canRedo(); }, QObject::tr("There is nothing to redo."))});
  menu.addSeparator();
  commands.add(menu, {{},
                      QObject::tr("Copy the active panel"),
                      {QKeySequence::Copy},
                      [&] { Clipboard::copy(workspace, parts.centre.figure().activePicture()); },
                      needsPicture(workspace)});
  commands.add(menu, {{}, QObject::tr("Paste a picture or numbers"), {QKeySequence::Paste}, [&] {
                        parts.clipboard.paste(parts.opener);
                      }});
  menu.addSeparator();
  for (const auto& [text, key, role] :
       {std::tuple(QObject::tr("Use as A"), QKeySequence(Qt::Key_A), Role::a),
        {QObject::tr("Use as B"), Qt::Key_B, Role::b},
        {QObject::tr("Use as the input"), Qt::SHIFT | Qt::Key_I, Role::input},
        {QObject::tr("Use as the reference"), Qt::SHIFT | Qt::Key_R, Role::reference}})
    commands.add(menu, {{},
                        text,
                        {key},
                        [&parts, wanted = role] { parts.opener.useAs(chosenFile(parts), wanted); },
                        unless([&] { return !chosenFile(parts).empty(); },
                               QObject::tr("Point at a file in the list of data first."))});
  menu.addSeparator();
  const Obstacle judges = unless([&] { return workspace.judges() && !document.request().sides.empty(); },
                                 QObject::tr("This needs a comparison or an experiment."));
  commands.add(menu, {"swapSides", QObject::tr("Swap A and B"), {}, [&] { document.swapSides(); }, judges});
  commands.add(menu,
               {"input", QObject::tr("Choose the input…"), {}, [&] { parts.opener.chooseInput(); }, judges});
  commands.add(menu, {"chooseReference",
                      QObject::tr("Choose your own result in a higher precision as the reference…"),
                      {},
                      [&] { parts.opener.chooseReference(); },
                      judges});
  commands.add(menu, {"dropReference",
                      QObject::tr("Judge without that reference"),
                      {},
                      [&] { document.amend([](DocumentState& state) { setReference(state, {}); }); },
                      judges});
}

}  // namespace fftscope::ui
