#pragma once

#include <QMenu>

#include "ui/figure/figure_view.hpp"
#include "ui/model/finder.hpp"

namespace fftscope::ui {

/// Fills the Display menu with what keys do to the panels. One that cannot act says why. Holding Space flips
/// A and B wherever the focus is.
void addViewCommands(QMenu& menu, QWidget& window, Workspace& workspace, FigureView& figure, Finder& finder);

/// Lists the mouse's gestures and the shortcuts of the window's actions.
void showKeys(QWidget& window);

}  // namespace fftscope::ui
