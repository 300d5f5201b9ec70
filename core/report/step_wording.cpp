#include "core/report/step_wording.hpp"

#include <fmt/ranges.h>

#include "core/run/steps/chain.hpp"

namespace fftscope {
namespace {

/// Where in its step the deciding stage lies: "the product in the convolution of iteration 3". Empty if the
/// step has no other stage.
std::string shown_place_text(const Comparison& comparison) {
  const std::string& part = comparison.steps->chain->parts[comparison.steps->part].name;
  // Every part has an input and an output.
  if (comparison.stages.size() <= 2) return part;
  return "the " + name_of(comparison.deciding()->stage) + (part.empty() ? "" : " in " + part);
}

}  // namespace

std::string shown_step_text(const Comparison& comparison) {
  const Chain& chain = *comparison.steps->chain;
  const std::size_t step = chain.parts[comparison.steps->part].step;
  return fmt::format("step {} ({})", step + 1, chain.steps[step].title());
}

double final_difference(const Comparison& comparison) {
  return comparison.timeline.steps.empty() ? NAN : comparison.timeline.steps.back().measure.difference;
}

std::string steps_lead_text(const Comparison& comparison) {
  const Timeline& timeline = comparison.timeline;
  if (timeline.steps.empty() || comparison.deciding() == nullptr) return {};
  if (!passes(comparison.deciding()->verdict())) {
    const std::string place = shown_place_text(comparison);
    if (timeline.worst == Verdict::mismatch)
      return place.empty() ? "" : "It first goes wrong at " + place + ".";
    return fmt::format("The doubt begins in {}{}.", shown_step_text(comparison),
                       place.empty() ? "" : ", at " + place);
  }
  if (!passes(comparison.verdict()) || std::isnan(timeline.deciding_step().measure.limit)) return {};
  const std::string limit =
      comparison.stated.tolerance > 0 ? "the tolerance" : fmt::format("{} rounding", comparison.format.name);
  if (timeline.steps.size() == 1) return fmt::format("The step is within {} of the reference.", limit);
  return fmt::format(
      "Each of the {} steps is within {} of a reference that starts from that step's own input.",
      timeline.steps.size(), limit);
}

std::string final_difference_text(const Comparison& comparison) {
  const double difference = final_difference(comparison);
  if (std::isnan(difference)) return {};
  if (difference == 0) return passes(comparison.verdict()) ? "The final results are equal." : "";
  double own_errors = 0;
  for (const StepResult& step : comparison.timeline.steps) own_errors += step.measure.size();
  const bool is_magnified = passes(comparison.verdict()) && difference > 10 * own_errors;
  return fmt::format("The final results differ by a relative {}{}.", format_number(difference, 2),
                     is_magnified ? ", since the steps magnify one another's rounding" : "");
}

std::vector<std::string> step_lines(const Comparison& comparison) {
  std::size_t width = 0;
  for (const StepResult& step : comparison.timeline.steps) width = std::max(width, step.name.size());
  std::vector<std::string> lines{
      "\nSteps, with each relative L2 error on the step's own input, and how far apart the sides then are:"};
  for (const StepResult& step : comparison.timeline.steps) {
    std::vector<std::string> figures;
    for (std::size_t side = 0; side < step.measure.errors.size(); ++side) {
      if (!std::isnan(step.measure.errors[side]))
        figures.push_back(comparison.names[side] + ": " + format_number(step.measure.errors[side], 2));
    }
    if (!std::isnan(step.measure.difference))
      figures.push_back("apart: " + format_number(step.measure.difference, 2));
    lines.push_back("  " +
                    std::string(trimmed(fmt::format("{:<{}}  {:<13}{}", step.name, width,
                                                    name_of(step.verdict), fmt::join(figures, "   ")))));
  }
  return lines;
}

const std::optional<Assessment>& reported_assessment(const Comparison& comparison,
                                                     const StageResult& result) {
  if (!comparison.steps) return result.pair.assessment;
  // The last part of a step may only copy or crop, and then says nothing of its rounding.
  const std::optional<Assessment>& nearest = comparison.steps->nearest_to_limit;
  return nearest && result.stage == Stage::output ? nearest : result.deciding_side().assessment;
}

}  // namespace fftscope
