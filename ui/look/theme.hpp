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

/// The one scale of type.
enum class Type { caption, body, strong, headline, title };
QFont fontOf(Type type);

/// These read well on both themes. Green is for a pass and nothing else.
QColor verdictColour(Verdict verdict);
/// For what exceeds its limit, and the outline of a fault.
inline constexpr QColor faultColour(0xf9, 0x73, 0x16);
/// For A, B and their difference, and again for further series.
QColor rowColour(int row);
/// The same for "A", "B" and later letters.
QColor sideColour(const QString& letter);
QColor translucent(QColor colour, int alpha);

}  // namespace fftscope::ui
