#pragma once

#include "ui/model/document_state.hpp"

/// How the data passes between View, Compare and Experiment.
namespace fftscope::ui {

/// A result that is there to be looked at, whatever the verdict.
struct Result {
  std::string source;
  std::string name;
  Array values;
};

/// How many results can be measured against each other at once.
inline constexpr std::size_t mostMeasured = 8;

/// The outputs of the first few sides that are files or recorded runs.
std::vector<Result> resultsOf(const ArrayRequest& request);
/// "cpu.npy and gpu.npy".
std::string titleOfSides(const ArrayRequest& request);

/// Makes this the viewed array. The view stays as it is if it suits the new shape.
void view(Viewing& viewing, const std::string& source, const Array& data);
/// Keeps the viewed array in step with the request, after that has changed.
void followRequest(DocumentState& state);

/// Whether results are measured against each other, and not judged.
bool showsMeasures(const DocumentState& state);
/// Whether the pictures are those of a comparison, under its verdict.
bool showsVerdict(const DocumentState& state);

/// Whether Compare has something to show.
bool hasComparison(const DocumentState& state);
/// Switching to Compare needs `hasComparison`. Switching to Experiment may look for GPUs, which is slow.
void switchMode(DocumentState& state, WindowMode mode);
/// Compares these with the results that are open, or else with the viewed array.
void addResults(DocumentState& state, const std::vector<std::string>& sources);

/// What Experiment does with a viewed array at first: samples are gridded, k-space is transformed back, and
/// an image is convolved.
Experiment experimentFor(const Viewing& viewing, Experiment experiment = {});

/// The data, with the roles that the user has given to its axes.
Array dataWithRoles(const Viewing& viewing);

}  // namespace fftscope::ui
