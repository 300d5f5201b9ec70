#pragma once

#include <QGridLayout>
#include <QLineEdit>
#include <QtWidgets>

#include "ui/figure/page.hpp"
#include "ui/model/frames.hpp"

namespace fftscope::ui {

/// Sets up a figure, and shows it as it will be saved.
class FigureDialog : public QDialog {
  Q_OBJECT

 public:
  FigureDialog(QWidget* parent, Page page, std::vector<FrameSeries> series);

  [[nodiscard]] const Page& page() const { return page_; }
  /// Nothing for a single figure.
  [[nodiscard]] std::optional<FrameSeries> series() const;

 private:
  QLayout* choices();
  QCheckBox* addSwitch(QGridLayout& grid, const QString& name, const QString& text, bool on);
  void takePreset(int index);
  void refresh();

  Page page_;
  QPalette windowPalette_;
  QString windowTitle_;
  std::vector<FrameSeries> series_;
  QComboBox* preset_ = new QComboBox;
  QDoubleSpinBox* width_ = new QDoubleSpinBox;
  QComboBox* unit_ = new QComboBox;
  QDoubleSpinBox* text_ = new QDoubleSpinBox;
  QSpinBox* across_ = new QSpinBox;
  QLineEdit* title_ = new QLineEdit;
  QCheckBox* verdict_ = nullptr;
  QCheckBox* histogram_ = nullptr;
  QCheckBox* white_ = nullptr;
  QCheckBox* titles_ = nullptr;
  QCheckBox* axes_ = nullptr;
  QCheckBox* bars_ = nullptr;
  QCheckBox* scaleBar_ = nullptr;
  QListWidget* panels_ = new QListWidget;
  QComboBox* frames_ = new QComboBox;
  QLabel* preview_ = new QLabel;
  QLabel* size_;
  QDialogButtonBox* buttons_ = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
};

}  // namespace fftscope::ui
