#pragma once

#include "core/compare/series/timeline.hpp"

/// A series in plain words and in figures, the same for the window, the command line and the report.
namespace fftscope {

// Each of these three is empty if there is nothing to say.

/// "The first dump that goes wrong is psi-64.npy."
std::string lead_text(const Timeline& timeline);
/// "The relative difference grows steadily, from ...".
std::string growth_text(const Timeline& timeline);
/// "The largest relative difference of all is 0.16, at psi-90.npy."
std::string largest_text(const Timeline& timeline);

/// "rounding", or why the step has no verdict of its own.
std::string step_outcome(const Timeline& timeline, const StepResult& step);
/// Every step of a short series, and a choice of those of a long one.
std::string steps_table(const Timeline& timeline);
/// A row for each step.
std::string timeline_csv(const Timeline& timeline);

}  // namespace fftscope
