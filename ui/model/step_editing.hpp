#pragma once

#include "ui/model/document_state.hpp"

namespace fftscope::ui {

/// Gives the experiment these steps, and reads any file that they newly name. Throws InputError.
void setSteps(DocumentState& state, std::vector<ExperimentStep> steps);
/// Appends a step to all that the experiment does so far, its k-space edits included. Throws InputError.
void addStep(DocumentState& state, const ExperimentStep& step);

}  // namespace fftscope::ui
