#pragma once

#include <QMenu>

#include "ui/exporter.hpp"
#include "ui/model/talk.hpp"

namespace fftscope::ui {

/// Fills the menu that builds a talk, lists its views and saves it. `present` goes to full screen.
void addTalkCommands(QMenu& menu, QWidget& window, Workspace& workspace, Talk& talk, Exporter& exporter,
                     const std::function<void()>& present);

}  // namespace fftscope::ui
