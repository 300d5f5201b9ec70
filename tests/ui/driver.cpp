#include "tests/ui/driver.hpp"

#include "ui/text.hpp"

namespace fftscope::ui {

void Driver::SetUp() {
  QSettings().clear();
  const QStringList size = qEnvironmentVariable("FFTSCOPE_WINDOW_SIZE", "1366x768").split('x');
  window.resize(size.front().toInt(), size.back().toInt());
  window.show();
  ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
}

void Driver::settle() {
  QCoreApplication::processEvents();
  ASSERT_TRUE(QTest::qWaitFor([this] { return !window.busy(); }, 300'000));
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  // A panel that opens can move others in turn.
  for (int turn = 0; turn < 3; ++turn) QCoreApplication::processEvents();
}

void Driver::openExample(const std::string& name) {
  window.opener().openExample(name);
  settle();
}

std::string Driver::saved(const std::string& name, const Array& array) {
  save_array(folder.path(name), array);
  return folder.path(name);
}

void Driver::startDrop(const std::vector<std::string>& paths) {
  QList<QUrl> urls;
  for (const std::string& path : paths) urls << QUrl::fromLocalFile(qs(path));
  QMimeData data;
  data.setUrls(urls);
  QDragEnterEvent enter(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
  QDropEvent release(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
  QCoreApplication::sendEvent(window.windowHandle(), &enter);
  QCoreApplication::sendEvent(window.windowHandle(), &release);
}

void Driver::drop(const std::vector<std::string>& paths) {
  startDrop(paths);
  settle();
}

void Driver::runOn(const std::string& path) {
  drop({path});
  click("experimentMode");
}

void Driver::type(const QString& text) {
  auto& dialog = find<QInputDialog>();
  dialog.setTextValue(text);
  dialog.accept();
  settle();
}

void Driver::saveFigure(const std::string& name, const QString& preset) {
  press(Qt::Key_E, Qt::ControlModifier);
  choose("preset", preset);
  click("saveFigure");
  answerFileDialog(folder.path(name));
}

void Driver::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
  QWidget* target = qobject_cast<QMenu*>(QApplication::activePopupWidget());
  if (target == nullptr) {
    // With no window manager, the focus stays on a menu or a dialog that has closed.
    window.activateWindow();
    ASSERT_TRUE(QTest::qWaitFor([this] { return QGuiApplication::focusWindow() == window.windowHandle(); }));
  }
  QTest::keyClick(target != nullptr ? target : &figure(), key, modifiers);
  settle();
}

void Driver::click(const QString& button) {
  auto& widget = reach<QAbstractButton>(button);
  ASSERT_TRUE(widget.isVisible() && widget.isEnabled()) << button.toStdString();
  QTest::mouseClick(&widget, Qt::LeftButton, {}, {10, widget.height() / 2});
  settle();
}

void Driver::unfold(QWidget& control) {
  const auto clickOn = [](QWidget& widget, QPoint point) {
    QTest::mouseClick(&widget, Qt::LeftButton, {}, point);
    QCoreApplication::processEvents();
  };
  for (QWidget* holder = &control; holder != nullptr && !control.isVisible();
       holder = holder->parentWidget()) {
    if (holder->inherits("fftscope::ui::Fold")) clickOn(*holder->findChild<QToolButton*>(), {10, 8});
    if (holder->inherits("fftscope::ui::VerdictBar") && !find<QToolButton>("showDetails").isChecked())
      clickOn(find<QToolButton>("showDetails"), {10, 8});
    if (holder->inherits("fftscope::ui::Drawer")) clickOn(find<QToolButton>("toggleDrawer"), {10, 8});
  }
}

void Driver::hover(QPoint point) {
  QMouseEvent move(QEvent::MouseMove, point, figure().mapToGlobal(point), Qt::NoButton, Qt::NoButton, {});
  QCoreApplication::sendEvent(&figure(), &move);
  settle();
}

void Driver::choose(const QString& box, const QString& item) {
  auto& widget = reach<QComboBox>(box);
  ASSERT_TRUE(widget.isVisible()) << box.toStdString();
  const int index = widget.findText(item, Qt::MatchStartsWith);
  ASSERT_GE(index, 0) << item.toStdString();
  QTest::mouseClick(&widget, Qt::LeftButton, {}, {widget.width() - 8, widget.height() / 2});
  widget.view()->setCurrentIndex(widget.model()->index(index, 0));
  QTest::keyClick(widget.view(), Qt::Key_Return);
  ASSERT_TRUE(QTest::qWaitFor([] { return QApplication::activePopupWidget() == nullptr; }));
  settle();
}

void Driver::drag(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button,
                  Qt::KeyboardModifiers modifiers) {
  constexpr int steps = 6;
  QTest::mousePress(&widget, button, modifiers, from);
  for (int step = 1; step <= steps; ++step) {
    const QPointF point = from + (to - from) * step / steps;
    QMouseEvent move(QEvent::MouseMove, point, widget.mapToGlobal(point), Qt::NoButton, button, modifiers);
    QCoreApplication::sendEvent(&widget, &move);
    QTest::qWait(5);
  }
  QTest::mouseRelease(&widget, button, modifiers, to);
  settle();
}

void Driver::slide(const QString& slider, double fraction) {
  auto& widget = reach<QSlider>(slider);
  ASSERT_TRUE(widget.isVisible()) << slider.toStdString();
  const int handle = widget.style()->pixelMetric(QStyle::PM_SliderLength);
  const auto at = [&](double share) {
    return QPoint(handle / 2 + static_cast<int>(share * (widget.width() - handle)), widget.height() / 2);
  };
  drag(widget, at(1.0 * (widget.value() - widget.minimum()) / (widget.maximum() - widget.minimum())),
       at(fraction));
}

void Driver::addStep(const QString& kind) {
  click("addStep");
  chooseFromMenu("kindsOfStep", kind);
}

std::vector<std::string> Driver::steps() {
  std::vector<std::string> texts;
  for (const ExperimentStep& step : steps_of(window.workspace().state().request.experiment))
    texts.push_back(step.text());
  return texts;
}

void Driver::startMenuItem(const QString& menu, const QString& item) {
  QMenu* popup = &find<QMenu>(menu);
  const QList<QAction*> actions = popup->actions();
  const auto action = std::ranges::find_if(
      actions, [&](const QAction* candidate) { return candidate->text().startsWith(item); });
  ASSERT_NE(action, actions.end()) << item.toStdString();
  popup->popup({});
  QTest::mouseClick(popup, Qt::LeftButton, {}, popup->actionGeometry(*action).center());
}

void Driver::chooseFromMenu(const QString& menu, const QString& item) {
  startMenuItem(menu, item);
  settle();
}

void Driver::startAnswer(const std::string& path) {
  auto* name = find<QFileDialog>().findChild<QLineEdit*>("fileNameEdit");
  name->setText(qs(path));
  QTest::keyClick(name, Qt::Key_Return);
}

void Driver::answerFileDialog(const std::string& path) {
  startAnswer(path);
  settle();
}

std::string Driver::text(const QString& name) {
  const auto& widget = find<QWidget>(name);
  return widget.isVisible()
             ? QTextDocumentFragment::fromHtml(widget.property("text").toString()).toPlainText().toStdString()
             : "";
}

std::string Driver::verdict() {
  if (text("headline").empty()) return {};
  return text("headline") + " " +
         QTextDocumentFragment::fromHtml(find<QLabel>("prose").text())
             .toPlainText()
             .replace(QChar::LineSeparator, ' ')
             .replace('\n', ' ')
             .toStdString();
}

double Driver::shareOfPictures() {
  return 1.0 * figure().width() * figure().height() / window.width() / window.height();
}

void Driver::expectPanelsAreDrawn(const QString& name) {
  ASSERT_FALSE(figure().cells().empty());
  for (const Cell& cell : figure().cells()) {
    EXPECT_TRUE(figure().rect().contains(cell.picture | cell.title | cell.bar)) << name.toStdString();
    const Array greys = greysOf(figure().grab(cell.picture).toImage());
    const auto [darkest, brightest] = std::ranges::minmax(greys.values<float>());
    const Tile& tile = scene().tiles[cell.tile];
    // A difference on the scale of the limit can be all of one size, and so have little contrast.
    const bool isQuiet = tile.row == Row::difference && scene().comparison;
    EXPECT_GT(brightest - darkest, isQuiet ? 5 : 40) << name.toStdString() << ", tile " << cell.tile;
  }
  expectRoomForPictures(name);
}

void Driver::expectRoomForPictures(const QString& name) {
  if (window.size() == QSize(1366, 768) && !find<QLabel>("prose").isVisible()) {
    EXPECT_GE(shareOfPictures(), 0.45) << name.toStdString();
  }
  if (const QString target = qEnvironmentVariable("FFTSCOPE_SCREENSHOTS"); !target.isEmpty())
    window.grab().save(target + "/" + name + ".png");
}

Array centredKspace(const Array& image) {
  return computed({.operation = Operation::fft, .centered = true}, {image});
}

Array greysOf(const QImage& image) {
  return Array::generate({image.height(), image.width()}, float32, [&](Index i) {
    return qGray(image.pixel(static_cast<int>(i % image.width()), static_cast<int>(i / image.width())));
  });
}

}  // namespace fftscope::ui
