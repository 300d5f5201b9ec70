#pragma once

#include "ui/commands/commands.hpp"

namespace fftscope::ui {

/// Makes holding Space flip A and B wherever the focus is, and leaves the arrows to a control that has it.
void watchKeys(QWidget& window, Workspace& workspace);

/// Lists the mouse's gestures and the keys of the commands.
void showKeys(QWidget& window, const Commands& commands);

}  // namespace fftscope::ui
