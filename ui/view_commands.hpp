#pragma once

#include <QMenu>

#include "ui/figure/figure_view.hpp"

namespace fftscope::ui {

/// Fills the View menu with what keys do to the panels. Holding Space flips A and B wherever the focus is.
void addViewCommands(QMenu& menu, QWidget& window, Workspace& workspace, FigureView& figure);

/// Lists the mouse's gestures and the shortcuts of the window's actions.
void showKeys(QWidget& window);

}  // namespace fftscope::ui
