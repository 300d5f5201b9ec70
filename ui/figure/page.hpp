#pragma once

#include <QFont>
#include <QImage>
#include <QPalette>

#include "ui/model/scene.hpp"

namespace fftscope::ui {

struct PageSetup {
  enum class Unit { millimetres, pixels };

  /// The height follows from the panels. Pixels count as 300 to the inch.
  double width = 85;
  Unit unit = Unit::millimetres;
  double textPoints = 6;
  /// 16:9, with large titles.
  bool isSlide = false;
};

/// A scene as a figure for a paper or a talk. It can be drawn on any thread.
struct Page {
  /// In millimetres.
  [[nodiscard]] QSizeF size() const;
  /// At the setup's pixels, or at 600 to the inch.
  [[nodiscard]] QImage image() const;
  [[nodiscard]] QImage image(int width) const;
  /// In the format that the extension names. PDF and SVG have their text as text, and one pixel for each
  /// sample.
  void save(const std::string& path) const;

  ScenePtr scene;
  ViewSettings viewSettings;
  QString title;
  QPalette palette;
  QFont font;
  PageSetup setup;
  /// Goes under the title. Both may be empty.
  QString subtitle;
  /// In a slide's corner.
  QString number;
  /// A histogram of the differences goes with the pictures.
  bool hasHistogram = false;
};

inline constexpr PageSetup slideSetup{2560, PageSetup::Unit::pixels, 7, true};

/// What was computed, and its verdict. Empty for a scene that has none.
QString subtitleOf(const Scene& scene);

/// One page each, all of the first one's size.
std::string pdfOf(const std::vector<Page>& pages);

}  // namespace fftscope::ui
