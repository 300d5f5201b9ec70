#include "ui/talk_menu.hpp"

#include <QtWidgets>

#include "core/system/output_file.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

void askForCaption(QWidget& window, Workspace& workspace, Talk& talk) {
  auto* dialog = new QInputDialog(&window);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QObject::tr("Add to the talk"));
  dialog->setLabelText(QObject::tr("A caption for this view:"));
  dialog->setTextValue(qs(workspace.state().caption));
  dialog->resize(560, 0);
  QObject::connect(dialog, &QInputDialog::textValueSelected, &talk, [&](const QString& caption) {
    talk.add(caption.toStdString());
    Q_EMIT workspace.told(QObject::tr("The talk has %1.").arg(qs(counted(std::ssize(talk.views()), "view"))));
  });
  dialog->open();
}

}  // namespace

void addTalkCommands(QMenu& menu, QWidget& window, Workspace& workspace, Talk& talk, Exporter& exporter,
                     const std::function<void()>& present) {
  menu.setToolTipsVisible(true);
  menu.addAction(QObject::tr("Add to the talk…"), QKeySequence(Qt::CTRL | Qt::Key_T), &talk,
                 [&] { askForCaption(window, workspace, talk); });
  QAction* remove = menu.addAction(QObject::tr("Remove this view"), &talk, &Talk::removeCurrent);
  QAction* save = exporter.addExport(
      menu, QObject::tr("Save the talk…"), {QObject::tr("Talk (*.talk)")}, [&talk]() -> Exporter::Writer {
        return [views = talk.views()](const std::string& path) {
          write_file(path, bookmarksToJson(views, QFileInfo(qs(path)).absoluteDir()));
        };
      });
  QAction* give = menu.addAction(QObject::tr("Give the talk from its start"), &talk, [&talk, present] {
    talk.show(0);
    present();
  });
  const qsizetype fixed = menu.actions().size();
  QObject::connect(&menu, &QMenu::aboutToShow, &talk, [=, &menu, &talk] {
    const auto allow = [](QAction* action, bool can, const QString& reason) {
      action->setEnabled(can);
      action->setToolTip(can ? "" : reason);
    };
    allow(remove, talk.current().has_value(), QObject::tr("No view of the talk is on the screen."));
    for (QAction* action : {save, give})
      allow(action, !talk.views().empty(), QObject::tr("The talk has no views yet."));
    qDeleteAll(menu.actions().sliced(fixed));
    menu.addSeparator();
    for (std::size_t i = 0; i < talk.views().size(); ++i) {
      const QString caption = menu.fontMetrics().elidedText(qs(talk.views()[i].caption), Qt::ElideRight, 360);
      QAction* view = menu.addAction(QString("%1.  ").arg(i + 1) + escapedMnemonics(caption), &talk,
                                     [&talk, i] { talk.show(i); });
      view->setCheckable(true);
      view->setChecked(talk.current() == i);
    }
  });
}

}  // namespace fftscope::ui
