#pragma once

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QToolButton>

#include "ui/model/document.hpp"

namespace fftscope::ui {

/// The choices in which correct programs differ: scaling, size, shifts and what is kept. For results from
/// files, each is inferred until it is stated, and a known difference can be accepted.
class ConventionForm : public QWidget {
  Q_OBJECT

 public:
  explicit ConventionForm(Document& document);

 private:
  /// The first item leaves the part open, and the others are the enum's values.
  template <class Enum>
  QComboBox* addChoice(const QString& name, const QString& label, std::optional<Enum> Experiment::*part,
                       const QStringList& values);
  void addAcceptMenu();
  void takeSize();
  void takeTolerance();
  void refresh();

  Document& document_;
  QFormLayout* form_ = new QFormLayout(this);
  QComboBox* norm_ = nullptr;
  QLineEdit* size_ = new QLineEdit;
  QLineEdit* tolerance_ = new QLineEdit;
  QComboBox* keep_ = nullptr;
  QComboBox* inputShift_ = nullptr;
  QComboBox* outputShift_ = nullptr;
  QComboBox* packing_ = nullptr;
  QComboBox* orthogonalize_ = nullptr;
  QComboBox* kernelOrigin_ = nullptr;
  QToolButton* accept_ = new QToolButton;
};

}  // namespace fftscope::ui
