#pragma once

#include <QLabel>
#include <QPainter>

#include "ui/text.hpp"

namespace fftscope::ui {

/// One line of plain text that asks for no width, and ends in … where it has too little.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(const QString& name, Qt::TextElideMode mode = Qt::ElideRight) : mode_(mode) {
    setObjectName(name);
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    painter.setPen(palette().color(foregroundRole()));
    painter.drawText(rect(), static_cast<int>(alignment()), fontMetrics().elidedText(text(), mode_, width()));
  }

 private:
  Qt::TextElideMode mode_;
};

}  // namespace fftscope::ui
