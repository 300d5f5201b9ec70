#pragma once

#include <QFont>
#include <QPalette>

#include "core/verdict/assessment.hpp"

namespace fftscope::ui {

enum class Theme { dark, light };

QPalette paletteOf(Theme theme);
/// Also sets the style and the typeface.
void applyTheme(Theme theme);
Theme currentTheme();

/// The sizes and weights that all text in the window chooses from.
enum class TextStyle { caption, body, strong, headline, title };
QFont fontOf(TextStyle style);

/// These read well on both themes. Green is for a pass and nothing else.
QColor verdictColour(Verdict verdict);
/// For what exceeds its limit, and the outline of a fault.
inline constexpr QColor faultColour(0xf9, 0x73, 0x16);
/// The colours of A, B and their difference, followed by more for further curves.
QColor rowColour(int row);
/// The colour of the side with this letter.
QColor sideColour(const QString& letter);
QColor translucent(QColor colour, int alpha);

}  // namespace fftscope::ui
