#pragma once

#include <QWidget>

#include "ui/model/verdict_words.hpp"

namespace fftscope::ui {

/// How near a difference comes to its limit: a bar that is linear up to the limit's mark, and logarithmic
/// beyond it.
class Gauge : public QWidget {
 public:
  Gauge();
  /// Nothing leaves it blank.
  void setReading(const std::optional<GaugeReading>& reading, const QColor& colour);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  std::optional<GaugeReading> reading_;
  QColor colour_;
};

}  // namespace fftscope::ui
