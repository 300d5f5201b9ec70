#pragma once

#include <QMenu>

#include "ui/figure/figure_view.hpp"
#include "ui/model/finder.hpp"

namespace fftscope::ui {

/// Fills the Display menu with what keys do to the panels. One that cannot act says why.
void addViewCommands(QMenu& menu, QWidget& window, Workspace& workspace, FigureView& figure, Finder& finder);

}  // namespace fftscope::ui
