#pragma once

#include <QWidget>

#include "ui/model/document.hpp"
#include "ui/model/engine_list.hpp"

/// The dialogs of the Run menu. Each works beside the window, and deletes itself when it is closed.
namespace fftscope::ui {

void showRepeats(QWidget* parent, Document& document);
void showDrift(QWidget* parent, Document& document);
void showSweep(QWidget* parent, Document& document, const EngineList& engines);
void showBench(QWidget* parent, Document& document);
void showDevices(QWidget* parent, EngineList& engines);

}  // namespace fftscope::ui
