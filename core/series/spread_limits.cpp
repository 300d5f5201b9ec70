#include "core/series/spread_limits.hpp"

#include <fmt/format.h>

#include "core/analysis/run_study.hpp"
#include "core/array/error.hpp"

namespace fftscope {
namespace {

/// How many times the spread passes as rounding, and from where a difference is a bug.
constexpr double within_spread = 3;
constexpr double beyond_spread = 15;
/// A relative spread from which a program is chaotic.
constexpr double chaotic = 0.05;

constexpr std::string_view irreproducible_text =
    "The program gives other bits in two runs with nothing disturbed, so its spread cannot judge it: fix its "
    "seeds and its number of threads, and plan with FFTW_ESTIMATE.";

std::string statistical_text(const MeasuredSpread& spread) {
  return fmt::format(
      "This verdict is statistical: its limits are {} times the spread of {} runs with disturbed transforms.",
      within_spread, spread.runs);
}

std::string undisturbed_text(const MeasuredSpread& spread) {
  if (spread.undisturbed_calls == 0) return {};
  return fmt::format(
      "{} could not be disturbed, so the true spread may be wider, and a difference beyond this one is a bug "
      "only if it has a cause.",
      counted(spread.undisturbed_calls, "transform"));
}

StepSpread bounded(StepSpread step, const MeasuredSpread& spread) {
  step.is_lower_bound = spread.undisturbed_calls > 0;
  return step;
}

double widest(const MeasuredSpread& spread) {
  double most = 0;
  for (const auto& [name, step] : spread.steps) most = std::max(most, step.relative_l2);
  return most;
}

}  // namespace

bool is_usable(const MeasuredSpread& spread) { return spread.is_reproducible && widest(spread) <= chaotic; }

std::string spread_text(const MeasuredSpread& spread) {
  if (!spread.is_reproducible) return std::string(irreproducible_text);
  return sentences(
      {fmt::format("In {} runs, transforms that round as another library's would moved the result by a "
                   "relative L2 of up to {}.",
                   spread.runs, format_number(widest(spread), 2)),
       is_usable(spread) ? "" : "The program is chaotic, so only its early steps can be compared.",
       undisturbed_text(spread)});
}

Precedent under_spread(Precedent precedent, double excess, const StepSpread& spread) {
  if (precedent.course == Course::carried) return precedent;
  if (spread.relative_l2 > chaotic) return {Course::gradual, precedent.allowance};
  precedent.allowance = static_cast<int>(std::clamp(std::ceil(within_spread * spread.excess), 1.0, 1e9));
  // A spread far below the limits of one transform makes nothing within reach of them a bug.
  if (!(excess <= beyond_spread * std::max(spread.excess, 1 / within_spread))) {
    precedent.course = spread.is_lower_bound && std::isfinite(excess) ? Course::unclear_jump : Course::jump;
  } else if (precedent.course != Course::jump) {
    precedent.course = Course::gradual;
  }
  return precedent;
}

void apply_spread(Lab& lab, Request& request, const MeasuredSpread& spread, const std::string& name,
                  const std::stop_token& stop) {
  if (!request.operands.input.empty() || !request.reference.values.empty())
    throw InputError("A spread stands in for an input or a reference, which tell more: leave out --spread.");
  auto step = spread.steps.find("");
  if (step == spread.steps.end()) step = spread.steps.find(name);
  if (step == spread.steps.end())
    throw InputError(fmt::format("The spread is of a folder of dumps, and none of them is called {}.", name));
  request.precedent = {Course::gradual};
  Study study = run_study(lab, request, stop);
  if (!request.accepted.empty()) diagnose_study(lab, study, stop);
  if (study.deciding() == nullptr) return;
  const auto has_its_size = [&](const Run& run) {
    return run.stages.contains(Stage::output) &&
           run.stages.at(Stage::output).values.size() == element_count(step->second.shape);
  };
  if (std::ranges::none_of(study.runs, has_its_size))
    throw InputError(fmt::format("The spread is of a result of {}, and these have another shape.",
                                 format_shape(step->second.shape)));
  std::optional<Assessment> assessment = study.deciding()->pair.assessment;
  if (!study.accepted.empty() && study.undone)
    assessment = assess(study.undone->expected, study.undone->actual, study.undone->limits, Standing::peer);
  const double excess = assessment && assessment->difference.one_sided == 0 ? assessment->excess : HUGE_VAL;
  request.precedent = under_spread({}, excess, bounded(step->second, spread));
  request.notes.push_back(sentences({statistical_text(spread), undisturbed_text(spread)}));
  if (!spread.is_reproducible || step->second.relative_l2 > chaotic) {
    request.obstacle = spread_text(spread);
  } else if (request.precedent.course == Course::gradual && excess > request.precedent.allowance) {
    request.obstacle = fmt::format(
        "The difference is {} times the spread, which is more than rounding should leave and too little to "
        "be sure of a bug. Compare folders of dumps, in which a bug is a jump.",
        format_number(excess / step->second.excess, 2));
  }
}

void apply_spread(Series& series, const MeasuredSpread& spread) {
  if (!spread.is_reproducible) throw InputError(std::string(irreproducible_text) + " Or leave out --spread.");
  for (Series::Step& step : series.steps) {
    if (const auto known = spread.steps.find(step.name); known != spread.steps.end())
      step.spread = bounded(known->second, spread);
  }
  if (std::ranges::none_of(series.steps, [](const Series::Step& step) { return step.spread.has_value(); }))
    throw InputError("The spread has none of these dumps: measure it with a folder of them as --result.");
  series.notes.push_back(sentences({statistical_text(spread), undisturbed_text(spread)}));
}

}  // namespace fftscope
