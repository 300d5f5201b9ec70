#pragma once

#include <QWidget>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// Makes holding Space flip A and B wherever the focus is, and leaves the arrows to a control that has it.
void watchKeys(QWidget& window, Workspace& workspace);

/// Lists the mouse's gestures and the shortcuts of the window's actions.
void showKeys(QWidget& window);

}  // namespace fftscope::ui
