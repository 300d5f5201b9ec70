#pragma once

#include <QCheckBox>
#include <QComboBox>
#include <QToolButton>

#include "ui/model/workspace.hpp"
#include "ui/widgets/value_slider.hpp"

namespace fftscope::ui {

/// For teaching in View: how a scan fills k-space, what motion and zero filling do, and the wave of one
/// sample.
class ScanTools : public QWidget {
  Q_OBJECT

 public:
  explicit ScanTools(Workspace& workspace);

 private:
  /// Each of these tools needs k-space beside its image, and so turns that on.
  void change(const std::function<void(ViewSpec&)>& edit, Gesture gesture);
  void refresh();

  Workspace& workspace_;
  QComboBox* order_ = new QComboBox;
  QToolButton* play_;
  QSlider* progress_ = new QSlider(Qt::Horizontal);
  ValueSlider* motion_ = new ValueSlider("motion", tr("Motion"), {0.1, 10, 100, true, true});
  QComboBox* filling_ = new QComboBox;
  QCheckBox* wave_ = new QCheckBox(tr("The wave under the pointer"));
};

}  // namespace fftscope::ui
