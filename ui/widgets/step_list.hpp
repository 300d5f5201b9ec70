#pragma once

#include <QLabel>
#include <QListWidget>
#include <QToolButton>

#include "ui/model/document.hpp"
#include "ui/widgets/value_slider.hpp"

namespace fftscope::ui {

/// The experiment's steps as --step takes them, each to be edited in place, with a slider for the chosen
/// one's number.
class StepList : public QWidget {
  Q_OBJECT
 public:
  explicit StepList(Document& document);

  /// Moves the slider. False if the chosen step has none.
  bool nudge(int direction);

 private:
  QToolButton* addButton();
  void add(const std::string& text);
  void changeSteps(const std::function<void(std::vector<ExperimentStep>&)>& edit);
  void moveChosen(int places);
  void setNumber(double value);
  void refresh();
  void refreshChosen();
  [[nodiscard]] const std::vector<ExperimentStep>& steps() const {
    return document_.request().experiment.steps;
  }

  Document& document_;
  QListWidget* list_ = new QListWidget;
  QToolButton* up_;
  QToolButton* down_;
  QToolButton* remove_;
  QLabel* numberName_ = new QLabel;
  ValueSlider* number_ = new ValueSlider("stepNumber", {});
};

}  // namespace fftscope::ui
