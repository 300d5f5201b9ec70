#pragma once

#include "core/analysis/study.hpp"

namespace fftscope::ui {

struct Opening;

/// Folders of dumps as they were when they were last listed and judged, or one or two recordings.
using SeriesPtr = std::shared_ptr<const Study>;

/// What `earlier` has measured is not measured again. Throws InputError and Cancelled.
SeriesPtr judgedSeries(const CompareRequest& request, const SeriesPtr& earlier,
                       const std::stop_token& stop = {});
/// The place of the step with this name, or else of the deciding one.
std::size_t placeOf(const Timeline& timeline, const std::string& name);

/// Judges the folders or the recordings, and loads their deciding step, or the one with the name `step`.
void openSeries(Opening& opening, const CompareRequest& request, const std::string& step = {});
/// Makes a step of the opening's series its request. Throws InputError if that step cannot be read.
void loadStep(Opening& opening, std::size_t step);
/// Once the user has changed what is compared, the files are no step of a series any more.
void leaveSeriesIfChanged(Opening& next, const Request& before);

}  // namespace fftscope::ui
