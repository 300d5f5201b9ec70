#pragma once

#include <QFont>
#include <QPalette>

#include "ui/model/look.hpp"

namespace fftscope::ui {

/// A scene as a 16:9 figure with a title and its verdict. It can be drawn on any thread.
struct Slide {
  /// 2560 by 1440 pixels.
  [[nodiscard]] QByteArray png() const;
  /// With its text as text.
  [[nodiscard]] QByteArray pdf() const;

  ScenePtr scene;
  Look look;
  QString title;
  QPalette palette;
  QFont font;
};

}  // namespace fftscope::ui
