#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>

#include "ui/model/document.hpp"
#include "ui/widgets/step_list.hpp"
#include "ui/widgets/value_slider.hpp"

namespace fftscope::ui {

/// The input, the operation, the kernel and how it is all computed.
class ExperimentForm : public QWidget {
  Q_OBJECT

 public:
  explicit ExperimentForm(Document& document);

  /// Changes the number of the chosen step, or else the kernel. False if there is neither.
  bool nudge(int direction);

 Q_SIGNALS:
  void inputWanted();
  void kernelFileWanted(Domain domain);

 private:
  QComboBox* addChoice(const QString& name, const QString& label, const QStringList& items,
                       const std::function<void(Experiment&, int)>& apply);
  QCheckBox* addSwitch(const QString& name, const QString& label,
                       const std::function<void(Experiment&, bool)>& apply);
  void chooseKernel(int index);
  void setKernelArgument(std::size_t which, double value);
  void refresh();
  void refreshChoices();
  void refreshKernel();
  void refreshAxes();

  Document& document_;
  QFormLayout* form_ = new QFormLayout(this);
  QPushButton* input_ = new QPushButton;
  QComboBox* operation_ = nullptr;
  QComboBox* kernel_ = new QComboBox;
  std::array<ValueSlider*, 2> arguments_{new ValueSlider("kernelSize", {}),
                                         new ValueSlider("kernelSecond", {})};
  StepList* steps_ = new StepList(document_);
  QComboBox* mode_ = nullptr;
  QComboBox* axes_ = nullptr;
  std::vector<Axes> axesChoices_;
  QComboBox* precision_ = nullptr;
  QComboBox* transform_ = nullptr;
  QCheckBox* centered_ = nullptr;
  QCheckBox* inPlace_ = nullptr;
};

}  // namespace fftscope::ui
