#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QPushButton>

#include "ui/model/workspace.hpp"
#include "ui/widgets/value_slider.hpp"

namespace fftscope::ui {

/// The edits of k-space: a slider for each filter, and the tools that draw.
class KspaceTools : public QWidget {
  Q_OBJECT

 public:
  explicit KspaceTools(Workspace& workspace);

  /// The slider of the last filter that is on. Null if none is.
  [[nodiscard]] ValueSlider* leadingSlider() const;

 private:
  void addSlider(Edit::Kind kind, const QString& label, const SliderRange& range, const QString& hint);
  void addTools();
  void setEdit(Edit::Kind kind, std::optional<double> amount, Gesture gesture);
  /// The names of the axes of k-space, as they are or as an edit would make them.
  [[nodiscard]] QStringList axisNames() const;
  void refresh();

  Workspace& workspace_;
  QFormLayout* form_ = new QFormLayout(this);
  std::map<Edit::Kind, ValueSlider*> sliders_;
  std::map<Tool, QPushButton*> tools_;
  QComboBox* axis_ = new QComboBox;
  QComboBox* scope_ = new QComboBox;
  QCheckBox* hann_ = new QCheckBox(tr("Hann window"));
  QCheckBox* hermitian_ = new QCheckBox(tr("Keep Hermitian symmetry"));

  QPushButton* clear_ = new QPushButton(tr("Clear the edits"));
};

}  // namespace fftscope::ui
