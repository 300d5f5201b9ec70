#pragma once

#include <QPointer>

#include "ui/commands/commands.hpp"
#include "ui/widgets/value_slider.hpp"

namespace fftscope::ui {

/// All the controls that a talk has: one pinned slider, the slide's number, and the ways on and out.
class PresenterBar : public QWidget {
  Q_OBJECT

 public:
  explicit PresenterBar(Commands& commands);
  /// The bar's slider then moves `pinned`, which may be null.
  void present(const QString& number, ValueSlider* pinned);

 private:
  QPointer<ValueSlider> pinned_;
  QLabel* label_;
  QSlider* slider_;
  QLabel* value_;
  QLabel* number_;
};

}  // namespace fftscope::ui
