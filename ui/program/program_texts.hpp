#pragma once

#include <QPlainTextEdit>

#include "ui/program/program_run.hpp"

namespace fftscope::ui {

/// What the programs print, as they do.
QPlainTextEdit* outputView(const ProgramRun& run);

/// The lines round the chosen call, and in lockstep A's beside B's.
QWidget* sourceView(const ProgramRun& run);

}  // namespace fftscope::ui
