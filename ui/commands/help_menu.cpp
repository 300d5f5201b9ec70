#include "ui/commands/menus.hpp"

#include <QApplication>
#include <QMessageBox>

#include "ui/commands/command_palette.hpp"
#include "ui/commands/keys.hpp"
#include "ui/model/examples.hpp"

namespace fftscope::ui {
namespace {

void showAbout(QWidget& window) {
  auto* box = new QMessageBox(
      QMessageBox::NoIcon, QObject::tr("About fftscope"),
      QObject::tr(
          "<h3>fftscope %1</h3><p>Says whether a difference between FFT results is rounding or a bug, and "
          "names the bug.</p>"
          "<p>The manual is installed with it: start at docs/tour.md, or <code>man fftscope</code>.</p>"
          "<p>It is built on FFTW, Qt and QCustomPlot. The icons are Bootstrap Icons (MIT licence), and the "
          "typeface is Inter (SIL Open Font Licence).</p>")
          .arg(FFTSCOPE_VERSION),
      QMessageBox::Close, &window);
  box->setIconPixmap(QApplication::windowIcon().pixmap(64));
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

}  // namespace

void fillHelpMenu(QMenu& menu, const WindowParts& parts) {
  Commands& commands = parts.commands;
  commands.add(menu, {"showPalette", QObject::tr("Search the commands…"), {Qt::CTRL | Qt::Key_K}, [&] {
                        showPalette(parts.window, commands);
                      }});
  commands.add(
      menu, {{}, QObject::tr("List of keys"), {Qt::Key_Question}, [&] { showKeys(parts.window, commands); }});
  commands.add(menu, {{}, QObject::tr("The first screen"), {}, [&] {
                        parts.opener.openExample(examples().front().name);
                      }});
  menu.addSeparator();
  commands.add(menu, {{}, QObject::tr("About fftscope"), {}, [&] { showAbout(parts.window); }});
}

}  // namespace fftscope::ui
