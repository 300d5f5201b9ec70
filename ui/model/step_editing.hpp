#pragma once

#include "ui/model/document_state.hpp"

namespace fftscope::ui {

/// A step as the window lists it. An experiment that is one operation has that as its only step.
struct ListedStep {
  ExperimentStep step;
  bool isOn = true;
};

std::vector<ListedStep> listedSteps(const DocumentState& state);

/// Gives the experiment the steps that are on, and reads any file that they newly name. Throws InputError.
void setSteps(DocumentState& state, const std::vector<ListedStep>& steps);

/// Appends a step to all that the experiment does so far, its k-space edits included. Throws InputError.
void addStep(DocumentState& state, ExperimentStep step);

/// Changes the numbers of the step at `place` among those that are on. It reads no file, and so is quick.
void retune(ArrayRequest& request, std::size_t place, const ExperimentStep& step);

/// Whether `trajectory` has a position for each sample of `data`.
bool isTrajectoryOf(const Array& trajectory, const Array& data);

/// The source of the one file beside `source` that is named as a trajectory and fits `data`; empty if there
/// is none.
std::string trajectoryBeside(const std::string& source, const Array& data);

}  // namespace fftscope::ui
