#pragma once

#include "core/compare/series/timeline.hpp"
#include "core/compare/sweep.hpp"
#include "core/run/bench.hpp"
#include "ui/plots/plot.hpp"

/// Each replaces what a plot shows.
namespace fftscope::ui {

/// The difference at each step under what rounding explains, with the gaps and the first step that fails.
void drawTimeline(Plot& plot, const Timeline& timeline);
/// The same for the rounds of a comparison.
void drawDrift(Plot& plot, const Comparison& comparison);

/// For each engine, how many elements each execution got wrong.
void drawRepeats(Plot& plot, const Comparison& comparison);

/// Error against size, under the limit of each precision.
void drawSweep(Plot& plot, const Sweep& sweep);
/// Where drawSweep puts a point.
QPointF sweepPixel(const Plot& plot, const SweepPoint& point);

void drawBench(Plot& plot, const std::vector<BenchResult>& results);

}  // namespace fftscope::ui
