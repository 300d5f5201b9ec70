#pragma once

#include "core/compare/comparison.hpp"

namespace fftscope::ui {

struct DocumentState;

/// Folders of dumps as they were when they were last listed and judged, or one or two recordings.
using SeriesPtr = std::shared_ptr<const Comparison>;

/// What `earlier` has measured is not measured again. Throws InputError and Cancelled.
SeriesPtr judgedSeries(const Request& request, const SeriesPtr& earlier, const std::stop_token& stop = {});
/// The place of the step with this name, or else of the deciding one.
std::size_t placeOf(const Timeline& timeline, const std::string& name);

/// Judges the folders or the recordings, and loads their deciding step, or the one with the name `step`.
void openSeries(DocumentState& state, const Request& request, const std::string& step = {});
/// Makes a step of the state's series its request. Throws InputError if that step cannot be read.
void loadStep(DocumentState& state, std::size_t step);
/// If a lockstep has found what its two programs multiply by, turns to that, in the component that differs
/// most.
void showMultipliers(DocumentState& state);

/// Once the user has changed what is compared, the files are no step of a series any more.
void leaveSeriesIfChanged(DocumentState& next, const ArrayRequest& before);

}  // namespace fftscope::ui
