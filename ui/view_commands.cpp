#include "ui/view_commands.hpp"

#include <QtWidgets>

#include "ui/text.hpp"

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
        (watched->inherits("QSlider") || watched->inherits("QComboBox") || watched->inherits("QTabBar"))) {
      const int key = static_cast<QKeyEvent*>(event)->key();
      if (key >= Qt::Key_Left && key <= Qt::Key_Down) event->accept();
    }
    if (event->type() != QEvent::KeyPress && event->type() != QEvent::KeyRelease) return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    const auto* widget = qobject_cast<QWidget*>(watched);
    if (key->key() != Qt::Key_Space || widget == nullptr || widget->window() != &window_ ||
        qobject_cast<const QAbstractButton*>(widget) != nullptr)
      return false;
    if (!key->isAutoRepeat())
      workspace_.changeLook([&](Look& look) { look.flipped = event->type() == QEvent::KeyPress; });
    return true;
  }

 private:
  QWidget& window_;
  Workspace& workspace_;
};

}  // namespace

void addViewCommands(QMenu& menu, QWidget& window, Workspace& workspace, FigureView& figure) {
  using Keys = QList<QKeySequence>;
  const auto add = [&](const char* text, const Keys& keys, const std::function<void()>& command) {
    menu.addAction(QObject::tr(text), &window, command)->setShortcuts(keys);
  };
  const auto addLook = [&](const char* text, Qt::Key key, const std::function<void(Look&)>& edit) {
    add(text, {key}, [=, &workspace] { workspace.changeLook(edit); });
  };
  const auto addContent = [&](const char* text, Qt::Key key, const std::function<void(Content&)>& edit) {
    add(text, {key}, [=, &workspace] { workspace.changeContent(edit); });
  };

  add("Zoom in", {Qt::Key_Plus, Qt::Key_Equal}, [&figure] { figure.zoomBy(1.5); });
  add("Zoom out", {Qt::Key_Minus}, [&figure] { figure.zoomBy(1 / 1.5); });
  addLook("Fit", Qt::Key_F, [](Look& look) { look.viewport = {}; });
  add("One pixel per sample", {Qt::Key_1},
      [&figure] { figure.zoomToSamples(1 / figure.devicePixelRatioF()); });
  add("Go to the worst element", {Qt::Key_G}, [&workspace] { workspace.goToWorst(); });
  add("Undo the cause", {Qt::Key_U}, [&workspace] { workspace.toggleUndone(); });
  menu.addSeparator();
  addLook("Log or linear scale", Qt::Key_L, [](Look& look) { look.otherScale = !look.otherScale; });
  addLook("Automatic contrast", Qt::Key_0, [](Look& look) { look.contrasts.clear(); });
  addLook("Wipe between A and B", Qt::Key_W, [](Look& look) { look.wiping = !look.wiping; });
  addContent("Next kind of difference", Qt::Key_D, [](Content& content) {
    const DifferenceMode mode = content.options.difference;
    content.options.difference = mode == DifferenceMode::limit
                                     ? DifferenceMode::signed_value
                                     : static_cast<DifferenceMode>(static_cast<int>(mode) + 1);
  });
  addContent("k-space beside its image", Qt::Key_K, [](Content& content) {
    content.arrangement =
        content.arrangement == Arrangement::compare ? Arrangement::explore : Arrangement::compare;
  });
  addContent("Combine colours or coils", Qt::Key_C,
             [](Content& content) { content.options.combine = !content.options.combine; });
  menu.addSeparator();
  add("Real part", {Qt::Key_R}, [&workspace] { workspace.toggleComponent(Component::real); });
  add("Imaginary part", {Qt::Key_I}, [&workspace] { workspace.toggleComponent(Component::imaginary); });
  add("Magnitude", {Qt::Key_M}, [&workspace] { workspace.toggleComponent(Component::magnitude); });
  add("Phase", {Qt::Key_P}, [&workspace] { workspace.toggleComponent(Component::phase); });
  menu.addSeparator();
  add("Previous stage", {Qt::Key_BracketLeft}, [&workspace] { workspace.stepStage(-1); });
  add("Next stage", {Qt::Key_BracketRight}, [&workspace] { workspace.stepStage(1); });
  add("Previous slice", {Qt::Key_PageUp}, [&workspace] { workspace.stepSlice(-1); });
  add("Next slice", {Qt::Key_PageDown}, [&workspace] { workspace.stepSlice(1); });
  new KeyFilter(window, workspace);
}

void showKeys(QWidget& window) {
  std::vector<std::pair<QString, QString>> rows{
      {QObject::tr("Wheel"), QObject::tr("Zoom")},
      {QObject::tr("Drag"), QObject::tr("Pan")},
      {QObject::tr("Right drag"), QObject::tr("Contrast")},
      {QObject::tr("Shift+drag"), QObject::tr("Measure a region")},
      {QObject::tr("Double click"), QObject::tr("Enlarge a panel")},
      {QObject::tr("Hold Space"), QObject::tr("Flip A and B in place")}};
  for (const QAction* action : window.actions()) {
    if (!action->shortcut().isEmpty())
      rows.emplace_back(action->shortcut().toString(QKeySequence::NativeText), action->text().remove("…"));
  }
  auto* dialog = new QDialog(&window);
  dialog->setObjectName("keys");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(QObject::tr("Keys"));
  auto* grid = new QGridLayout(dialog);
  grid->setHorizontalSpacing(14);
  const auto height = static_cast<int>(divide_up(std::ssize(rows), 2));
  for (int i = 0; i < std::ssize(rows); ++i) {
    grid->addWidget(heading(rows[i].first.toHtmlEscaped()), i % height, i / height * 2, Qt::AlignRight);
    grid->addWidget(plainLabel("", rows[i].second), i % height, i / height * 2 + 1);
  }
  dialog->open();
}

}  // namespace fftscope::ui
