#pragma once

#include <QLabel>
#include <QPainter>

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
    QString shown = fontMetrics().elidedText(text(), mode_, width());
    // A number that is cut would read as another one, so a sentence ends with a whole word.
    if (mode_ == Qt::ElideRight && shown != text() && shown.contains(' '))
      shown = shown.section(' ', 0, -2) + "…";
    painter.drawText(rect(), static_cast<int>(alignment()), shown);
  }

 private:
  Qt::TextElideMode mode_;
};

}  // namespace fftscope::ui
