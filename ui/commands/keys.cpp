#include "ui/commands/keys.hpp"

#include <QtWidgets>

#include "ui/look/controls.hpp"

namespace fftscope::ui {
namespace {

/// What shortcuts cannot do: tell when Space is let go, and leave the arrows to a control that has the focus.
class KeyFilter : public QObject {
 public:
  KeyFilter(QWidget& window, Workspace& workspace)
      : QObject(&window), window_(window), workspace_(workspace) {
    qApp->installEventFilter(this);
  }

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override {
    if (event->type() == QEvent::ShortcutOverride &&
        (watched->inherits("QSlider") || watched->inherits("QComboBox") || watched->inherits("QTabBar") ||
         watched->inherits("QAbstractItemView"))) {
      const int key = static_cast<QKeyEvent*>(event)->key();
      if (key >= Qt::Key_Left && key <= Qt::Key_Down) event->accept();
    }
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::KeyRelease) return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    const auto* widget = qobject_cast<QWidget*>(watched);
    if (key->key() != Qt::Key_Space || widget == nullptr || widget->window() != &window_ ||
        widget->inherits("QAbstractButton") || widget->inherits("QLineEdit"))
      return false;
    if (!key->isAutoRepeat())
      workspace_.changeViewSettings(
          [&](ViewSettings& viewSettings) { viewSettings.flipped = event->type() == QEvent::KeyPress; });
    return true;
  }

 private:
  QWidget& window_;
  Workspace& workspace_;
};

}  // namespace

void watchKeys(QWidget& window, Workspace& workspace) { new KeyFilter(window, workspace); }

void showKeys(QWidget& window, const Commands& commands) {
  std::vector<std::pair<QString, QString>> rows{
      {QObject::tr("Wheel"), QObject::tr("Zoom")},
      {QObject::tr("Shift+wheel"), QObject::tr("Step through slices")},
      {QObject::tr("Drag"), QObject::tr("Pan")},
      {QObject::tr("Right drag"), QObject::tr("Contrast")},
      {QObject::tr("Drag a colour bar"), QObject::tr("Move its end")},
      {QObject::tr("Shift+drag"), QObject::tr("Measure a region")},
      {QObject::tr("Double click"), QObject::tr("Enlarge a panel")},
      {QObject::tr("Hold Space"), QObject::tr("Flip A and B in place")}};
  for (const Commands::Entry& entry : commands.entries()) {
    if (!entry.keys.empty())
      rows.emplace_back(entry.keys.front().toString(QKeySequence::NativeText),
                        QString(entry.text).remove("…"));
  }
  auto* dialog = new QDialog(&window);
  dialog->setObjectName("keys");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QObject::tr("Keys"));
  auto* grid = new QGridLayout(dialog);
  grid->setHorizontalSpacing(12);
  grid->setVerticalSpacing(3);
  const auto height = static_cast<int>(divide_up(std::ssize(rows), 3));
  for (int i = 0; i < std::ssize(rows); ++i) {
    QLabel* key = plainLabel("", rows[i].first);
    key->setFont(fontOf(TextStyle::strong));
    grid->addWidget(key, i % height, i / height * 2, Qt::AlignRight);
    grid->addWidget(plainLabel("", rows[i].second), i % height, i / height * 2 + 1);
  }
  dialog->open();
}

}  // namespace fftscope::ui
