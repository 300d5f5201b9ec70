#pragma once

#include <QPalette>

#include "core/verdict/assessment.hpp"

namespace fftscope::ui {

enum class Theme { dark, light };

QPalette paletteOf(Theme theme);
void applyTheme(Theme theme);
Theme currentTheme();

/// These read well on both themes.
QColor verdictColour(Verdict verdict);
/// For A, B and their difference, and again for further series.
QColor rowColour(int row);

/// Colour alone never tells a verdict.
QString verdictSymbol(Verdict verdict);

}  // namespace fftscope::ui
