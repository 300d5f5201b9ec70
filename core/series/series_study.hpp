#pragma once

#include "core/analysis/run_study.hpp"
#include "core/series/timeline.hpp"

namespace fftscope {

/// Everything that is known of a series.
struct SeriesStudy {
  Timeline timeline;
  /// Of the deciding step, diagnosed.
  Study study;
  /// For a series that has words of its own.
  std::optional<Summary> summary;
};

/// Measures every step, follows how the difference grows, and diagnoses where it first goes wrong. Only a few
/// steps are in memory at a time. The measures in `earlier` are kept for the steps that have not changed.
/// Throws InputError if no step can be read, and Cancelled.
SeriesStudy study_series(Lab& lab, const Series& series, const std::stop_token& stop = {},
                         const StudyObserver& observer = {}, const Timeline& earlier = {});

/// The question about one step, with what the rest of its series shows.
Request step_request(const Series& series, const StepResult& step);

}  // namespace fftscope
