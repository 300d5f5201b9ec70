#pragma once

#include "core/series/series_study.hpp"

/// A series in plain words and in figures, the same for the window, the command line and the report.
namespace fftscope {

/// "Mismatch: B is wrong.", for the whole series.
std::string headline(const SeriesStudy& series);
/// Where it first goes wrong, how the difference grows, what is missing, and what the deciding step shows.
std::string explanation(const SeriesStudy& series);

/// "The relative difference grows steadily, from ...". Empty if there is nothing to say of it.
std::string growth_text(const Timeline& timeline);

/// "rounding", or why the step has no verdict of its own.
std::string step_outcome(const Timeline& timeline, const StepResult& step);

/// The headline and its explanation, with the causes and the notes.
std::string findings_text(const SeriesStudy& series);
/// The same with a table of the steps.
std::string series_text(const SeriesStudy& series);

/// A row for each step.
std::string timeline_csv(const Timeline& timeline);

}  // namespace fftscope
