#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QToolButton>

#include "ui/model/step_editing.hpp"
#include "ui/widgets/elided_label.hpp"
#include "ui/widgets/step_numbers.hpp"

namespace fftscope::ui {

/// One step: its switch, its verdict, its kernel and its sliders. It asks for changes, and makes none.
class StepCard : public QWidget {
  Q_OBJECT

 public:
  StepCard();

  struct State {
    std::optional<Verdict> verdict;
    bool isFirst = false;
    bool isLast = false;
    /// The pictures are of this step, among several.
    bool isShown = false;
    /// It describes how files were made, and so can be neither moved nor taken away.
    bool isFixed = false;
  };
  void setStep(const ListedStep& listed, const State& state);
  /// The slider of its own number, or else the first of its kernel. Null if it has none, or is off.
  [[nodiscard]] ValueSlider* leadingSlider() const;

 Q_SIGNALS:
  void switched(bool isOn);
  /// Only its numbers or its kernel's name have changed.
  void retuned(const ExperimentStep& step, bool isDragged);
  void retyped(const std::string& text);
  void kernelFileWanted(Domain domain);
  void moveWanted(int places);
  /// It was dragged, and let go where it is now.
  void dropped();
  void removalWanted();
  void chosen();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  struct NumberRow {
    QLabel* label;
    ValueSlider* slider;
  };

  QLayout* header();
  void chooseKernel(int index);
  void refreshKernel();

  ExperimentStep step_;
  std::vector<StepNumber> numbers_;
  bool isShown_ = false;
  /// Where the mouse was pressed, and whether the card has been dragged since.
  int grip_ = 0;
  bool isDragged_ = false;
  QCheckBox* switch_;
  ElidedLabel* title_ = new ElidedLabel("stepTitle");
  QLabel* tick_;
  QToolButton* up_;
  QToolButton* down_;
  QToolButton* remove_;
  QWidget* body_ = new QWidget;
  QLabel* kernelLabel_ = new QLabel(tr("Kernel"));
  QComboBox* kernel_;
  QLineEdit* text_;
  std::array<NumberRow, 3> rows_{};
};

}  // namespace fftscope::ui
