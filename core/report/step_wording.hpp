#pragma once

#include "core/compare/comparison.hpp"

/// A comparison of an experiment with steps, in plain words.
namespace fftscope {

/// "step 2 (wiener gaussian:2 0.01)", for the step that the comparison holds.
std::string shown_step_text(const Comparison& comparison);
/// The relative L2 difference between the sides' last results; NaN unless two sides have one.
double final_difference(const Comparison& comparison);
/// What all steps together show: that each passes, or where the one that does not goes wrong.
std::string steps_lead_text(const Comparison& comparison);
/// Empty if there is no final difference.
std::string final_difference_text(const Comparison& comparison);
/// A line for each step, under a title.
std::vector<std::string> step_lines(const Comparison& comparison);
/// The assessment whose figures are reported for a stage. Two sides can inherit any difference from earlier
/// steps, so with steps it is the deciding side against its own reference.
const std::optional<Assessment>& reported_assessment(const Comparison& comparison, const StageResult& result);

}  // namespace fftscope
