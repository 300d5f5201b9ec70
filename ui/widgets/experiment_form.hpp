#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>

#include "ui/model/document.hpp"

namespace fftscope::ui {

/// The operation, and how it is computed.
class ExperimentForm : public QWidget {
  Q_OBJECT

 public:
  explicit ExperimentForm(Document& document);

 private:
  QComboBox* addChoice(const QString& name, const QString& label, const QStringList& items,
                       const std::function<void(Experiment&, int)>& apply);
  QCheckBox* addSwitch(const QString& name, const QString& label,
                       const std::function<void(Experiment&, bool)>& apply);

  void refresh();
  void refreshChoices();

  void refreshAxes();

  Document& document_;
  QFormLayout* form_ = new QFormLayout(this);

  QComboBox* operation_ = nullptr;
  QComboBox* mode_ = nullptr;
  QComboBox* axes_ = nullptr;
  std::vector<Axes> axesChoices_;
  QComboBox* precision_ = nullptr;
  QComboBox* transform_ = nullptr;
  QCheckBox* centered_ = nullptr;
  QCheckBox* inPlace_ = nullptr;
};

}  // namespace fftscope::ui
