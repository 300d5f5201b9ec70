#pragma once

#include <QtTest>
#include <QtWidgets>

#include "core/formats/load.hpp"
#include "tests/support/comparisons.hpp"
#include "ui/figure/figure_view.hpp"
#include "ui/main_window.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

using namespace fftscope::test;

/// A window, and a user's hands and eyes on it.
class Driver : public testing::Test {
 protected:
  void SetUp() override;

  /// Waits until everything is computed and drawn.
  void settle();
  void openExample(const std::string& name);
  /// Saves an array in the test's folder, and returns its path.
  std::string saved(const std::string& name, const Array& array);
  void startDrop(const std::vector<std::string>& paths);
  void drop(const std::vector<std::string>& paths);
  /// Drops a file, and goes on to Experiment.
  void runOn(const std::string& path);
  /// Answers the dialog that asks for a text.
  void type(const QString& text);
  /// Into the test's folder.
  void saveFigure(const std::string& name, const QString& preset = "One column");
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
  void click(const QString& button);
  /// Moves the mouse over the figure, also to where it already is.
  void hover(QPoint point);
  void choose(const QString& box, const QString& item);
  /// Drags a slider's handle to a fraction of its length.
  void slide(const QString& slider, double fraction);
  void drag(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton,
            Qt::KeyboardModifiers modifiers = {});
  /// From the menu of the button that adds one.
  void addStep(const QString& kind);
  /// Those of the experiment, as text.
  std::vector<std::string> steps();
  void startMenuItem(const QString& menu, const QString& item);
  void chooseFromMenu(const QString& menu, const QString& item);
  void startAnswer(const std::string& path);
  /// Types a path into the file dialog that is open.
  void answerFileDialog(const std::string& path);

  template <class Widget>
  Widget& find(const QString& name = {}) {
    auto* widget = window.findChild<Widget*>(name);
    if (widget == nullptr) throw std::logic_error("The window has no " + name.toStdString());
    return *widget;
  }

  /// The visible control of this name, after any fold that hides it has been opened.
  template <class Widget>
  Widget& reach(const QString& name) {
    for (Widget* widget : window.findChildren<Widget*>(name)) {
      if (widget->isVisible()) return *widget;
    }
    unfold(find<Widget>(name));
    return find<Widget>(name);
  }
  void unfold(QWidget& control);
  /// The headline, and the prose under Details. Empty if there is no verdict on the screen.
  std::string verdict();
  double shareOfPictures();
  /// What a visible label or button reads, without markup.
  std::string text(const QString& name);
  const Scene& scene() { return *window.workspace().scene(); }
  /// The values of one panel.
  Array shown(std::size_t tile) { return scene().values(scene().tiles.at(tile)); }
  FigureView& figure() { return find<FigureView>(); }
  QRect panel(std::size_t index) { return figure().cells().at(index).picture; }
  /// The pixels of one panel.
  QImage picture(std::size_t index) { return figure().grab(panel(index)).toImage(); }
  /// Checks that no panel is blank, and that the pictures have their room. With FFTSCOPE_SCREENSHOTS set to a
  /// folder, also saves the window there.
  void expectPanelsAreDrawn(const QString& name);
  void expectRoomForPictures(const QString& name);

  TempFolder folder;
  MainWindow window;
};

Array centredKspace(const Array& image);

/// The grey levels of a picture, as an array.
Array greysOf(const QImage& image);

}  // namespace fftscope::ui
