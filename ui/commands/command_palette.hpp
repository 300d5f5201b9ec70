#pragma once

#include "ui/commands/commands.hpp"

namespace fftscope::ui {

/// Lists the commands that fit what is typed, and runs the chosen one.
void showPalette(QWidget& window, const Commands& commands);

}  // namespace fftscope::ui
