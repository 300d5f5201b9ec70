#include "ui/commands/menus.hpp"

#include <QInputDialog>

#include "core/system/output_file.hpp"
#include "ui/present/slides.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

void askForSlideTitle(const WindowParts& parts) {
  const DocumentState& state = parts.workspace.state();
  auto* dialog = new QInputDialog(&parts.window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QObject::tr("Add a slide"));
  dialog->setLabelText(QObject::tr("The title of this slide:"));
  dialog->setTextValue(qs(state.title));
  dialog->resize(460, 0);
  QObject::connect(dialog, &QInputDialog::textValueSelected, &parts.talk, [&parts](const QString& title) {
    parts.workspace.document().attempt([&] {
      parts.talk.add(title.toStdString());
      parts.centre.showSlides();
    });
  });
  dialog->open();
}

bool presents(const WindowParts& parts) { return parts.docks.use() == Docks::Use::talk; }

/// To the next slide, example, step or slice. It never leaves the user's own data.
void stepOn(const WindowParts& parts, int steps) {
  Workspace& workspace = parts.workspace;
  const bool showsExample = !workspace.state().example.empty();
  if (workspace.document().isOpening(Opened::usersData) && (parts.talk.isBeingGiven() || showsExample))
    return;
  if (parts.talk.isBeingGiven()) return parts.talk.step(steps);
  if (showsExample) return parts.opener.stepExample(steps);
  if (workspace.series().timeline() != nullptr && !workspace.views()) return workspace.series().stepBy(steps);
  if (!workspace.steppedAxis())
    Q_EMIT workspace.told(QObject::tr("No axis has a slider. E lists the examples."));
  workspace.stepSlice(steps);
}

/// A clicker sends PgUp and PgDn, so in a talk they turn slides.
void turnPage(const WindowParts& parts, int steps) {
  if (presents(parts) || parts.talk.isBeingGiven()) return stepOn(parts, steps);
  if (!parts.workspace.steppedAxis()) Q_EMIT parts.workspace.told(QObject::tr("No axis has a slider."));
  parts.workspace.stepSlice(steps);
}

void stepBackOut(const WindowParts& parts) {
  Document& document = parts.workspace.document();
  if (document.busy() && !presents(parts)) return document.cancel();
  if (!parts.workspace.dismiss() && presents(parts)) parts.docks.setUse(Docks::Use::data);
}

void addSaving(QMenu& menu, const WindowParts& parts, const Obstacle& hasSlides) {
  const auto saveTalk = [&] {
    parts.exporter.askAndSave(
        QObject::tr("Save the talk"), {QObject::tr("Talk (*.talk)")},
        [slides = parts.talk.slides()](const std::string& path) {
          write_file(path, bookmarksToJson(slides, QFileInfo(qs(path)).absoluteDir()));
        },
        [&](const std::string& /*path*/) { parts.talk.markSaved(); });
  };
  const auto savePdf = [&] {
    parts.exporter.askAndSave(QObject::tr("Save the slides"), {"PDF (*.pdf)"},
                              [slides = parts.talk.slides(), palette = parts.window.palette(),
                               machines = parts.workspace.document().machines()](const std::string& path) {
                                EnginePool pool(machines);
                                write_file(path, talkAsPdf(slides, palette, pool));
                              });
  };
  parts.commands.add(menu, {"saveTalk", QObject::tr("Save the talk…"), {}, saveTalk, hasSlides});
  parts.commands.add(menu, {"exportTalk", QObject::tr("Save the talk as PDF…"), {}, savePdf, hasSlides});
}

}  // namespace

void fillPresentMenu(QMenu& menu, const WindowParts& parts) {
  Commands& commands = parts.commands;
  Talk& talk = parts.talk;
  const Obstacle hasSlides =
      unless([&] { return !talk.slides().empty(); }, QObject::tr("The talk has no slides yet."));
  const Obstacle hasSlide =
      unless([&] { return talk.position() < talk.slides().size(); }, QObject::tr("Choose a slide first."));
  commands.add(menu, {"addSlide", QObject::tr("Add this view as a slide…"), {Qt::CTRL | Qt::Key_T}, [&] {
                        askForSlideTitle(parts);
                      }});
  commands.add(
      menu,
      {"replaceSlide", QObject::tr("Replace the slide by this view"), {}, [&] { talk.replace(); }, hasSlide});
  commands.add(menu, {"slideEarlier",
                      QObject::tr("Move the slide earlier"),
                      {},
                      [&] { talk.move(talk.position(), talk.position() - 1); },
                      unless([&] { return talk.position() > 0 && talk.position() < talk.slides().size(); },
                             QObject::tr("No slide comes before it."))});
  commands.add(menu, {"slideLater",
                      QObject::tr("Move the slide later"),
                      {},
                      [&] { talk.move(talk.position(), talk.position() + 1); },
                      unless([&] { return talk.position() + 1 < talk.slides().size(); },
                             QObject::tr("No slide comes after it."))});
  commands.add(
      menu,
      {"removeSlide", QObject::tr("Remove the slide"), {}, [&] { talk.remove(talk.position()); }, hasSlide});
  commands.add(menu, {{},
                      QObject::tr("Bring back the slides as they were"),
                      {},
                      [&] { talk.bringBack(); },
                      unless([&] { return talk.canBringBack(); },
                             QObject::tr("No slide has been removed or replaced."))});
  menu.addSeparator();
  const auto give = [&] {
    talk.show(0);
    parts.docks.setUse(Docks::Use::talk);
  };
  const auto toggleFullScreen = [&] {
    if (!presents(parts) && !talk.slides().empty() && !talk.isBeingGiven()) talk.show(0);
    parts.docks.setUse(presents(parts) ? Docks::Use::data : Docks::Use::talk);
  };
  commands.add(menu,
               {"giveTalk", QObject::tr("Give the talk from its start"), {Qt::Key_F5}, give, hasSlides});
  commands.add(menu, {{}, QObject::tr("Presentation mode"), {Qt::Key_F11}, toggleFullScreen, {}, [&] {
                        return presents(parts);
                      }});
  commands.add(
      menu, {"next", QObject::tr("Next slide, example or step"), {Qt::Key_Right}, [&] { stepOn(parts, 1); }});
  commands.add(menu, {"previous", QObject::tr("Previous slide, example or step"), {Qt::Key_Left}, [&] {
                        stepOn(parts, -1);
                      }});
  commands.add(menu,
               {{}, QObject::tr("Next slide or slice"), {Qt::Key_PageDown}, [&] { turnPage(parts, 1); }});
  commands.add(menu,
               {{}, QObject::tr("Previous slide or slice"), {Qt::Key_PageUp}, [&] { turnPage(parts, -1); }});
  commands.add(menu, {"escape", QObject::tr("Cancel, or step back out"), {Qt::Key_Escape}, [&] {
                        stepBackOut(parts);
                      }});
  menu.addSeparator();
  addSaving(menu, parts, hasSlides);
}

}  // namespace fftscope::ui
