#pragma once

#include <QAbstractButton>

#include "core/verdict/rule.hpp"

namespace fftscope::ui {

/// With round corners. A null picture leaves an empty plate.
void paintThumbnail(QPainter& painter, const QRect& area, const QImage& picture, const QPalette& palette);

/// A small picture with its name and its verdict. Where room is short, the picture goes first.
class ThumbnailButton : public QAbstractButton {
 public:
  ThumbnailButton(const QString& name, const QString& text);

  void setPicture(const QImage& picture);
  void setVerdict(std::optional<Verdict> verdict);
  [[nodiscard]] QSize sizeHint() const override;
  [[nodiscard]] QSize minimumSizeHint() const override { return {30, sizeHint().height()}; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QImage picture_;
  std::optional<Verdict> verdict_;
};

}  // namespace fftscope::ui
