#pragma once

#include <QLabel>
#include <QSlider>

namespace fftscope::ui {

struct SliderRange {
  /// The values at the left and the right end. The left may be the larger.
  double first = 0;
  double last = 1;
  int steps = 100;
  /// Each step multiplies the value.
  bool geometric = false;
  /// One more step at the left end stands for "off".
  bool hasOff = false;
};

/// A slider with its number beside it.
class ValueSlider : public QWidget {
  Q_OBJECT

 public:
  /// `label` is only spoken: it is for the owner to show.
  ValueSlider(const QString& name, const QString& label, const SliderRange& range);

  [[nodiscard]] QSlider& slider() const { return *slider_; }
  [[nodiscard]] QString valueText() const { return number_->text(); }

  void setRange(const SliderRange& range);
  /// An empty value moves the slider to "off". This does not emit `moved`.
  void setValue(std::optional<double> value);
  void nudge(int direction);

 Q_SIGNALS:
  void moved(std::optional<double> value);

 private:
  [[nodiscard]] std::optional<double> valueAt(int step) const;
  void showNumber(std::optional<double> value);

  SliderRange range_;
  QSlider* slider_ = new QSlider(Qt::Horizontal);
  QLabel* number_ = new QLabel;
};

}  // namespace fftscope::ui
