#pragma once

#include <QPushButton>
#include <QVBoxLayout>

#include "ui/model/workspace.hpp"
#include "ui/widgets/step_card.hpp"

namespace fftscope::ui {

/// The experiment's steps as cards, to add, reorder and switch off.
class StepStack : public QWidget {
  Q_OBJECT

 public:
  explicit StepStack(Workspace& workspace);

  /// The slider of the card that was last touched, or else of the last one that has a slider. Null if none
  /// has.
  [[nodiscard]] ValueSlider* leadingSlider() const;

 Q_SIGNALS:
  /// For the experiment's one kernel.
  void kernelFileWanted(Domain domain);

 private:
  QPushButton* addButton();
  void addCard();
  void add(const std::string& text);
  void changeSteps(const std::function<void(std::vector<ListedStep>&)>& edit);
  void moveStep(std::size_t from, std::size_t to);
  void drop(std::size_t place);
  void chooseKernelFile(std::size_t place, Domain domain);
  /// How many of the steps before a card are on, which is its place in the experiment.
  [[nodiscard]] std::size_t placeAmongThoseOn(std::size_t place) const;
  void refresh();

  Workspace& workspace_;
  QVBoxLayout* stack_;
  QLabel* none_;
  QPushButton* add_;
  /// Some are hidden. They stay while their steps change, so that a slider can be dragged.
  std::vector<StepCard*> cards_;
  std::optional<std::size_t> touched_;
};

}  // namespace fftscope::ui
