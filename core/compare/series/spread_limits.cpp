#include "core/compare/series/spread_limits.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/compare/run_comparison.hpp"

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

/// Whether a side is the result that the spread was measured on, to within its rounding.
bool is_measured_result(const Side& side, const StepSpread& spread) {
  const Run& run = std::get<Run>(side);
  if (!run.stages.contains(Stage::output)) return false;
  const Array& values = run.stages.at(Stage::output).values;
  if (!spread.fingerprint) return squeezed(values.shape()) == squeezed(spread.shape);
  return values.size() == element_count(spread.shape) &&
         relative_distance(*spread.fingerprint, fingerprint_of(values)) <=
             2 * beyond_spread * spread.relative_l2 + 1e-3;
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

void apply_spread(ArrayRequest& request, const MeasuredSpread& spread, const std::string& name) {
  if (!request.operands.input.empty() || !request.reference.values.empty())
    throw InputError("A spread stands in for an input or a reference, which tell more: leave out --spread.");
  const auto known = spread.steps.find(spread.steps.contains("") ? "" : name);
  if (known == spread.steps.end())
    throw InputError(fmt::format("The spread is of a folder of dumps, and none of them is called {}.", name));
  const StepSpread& step = known->second;

  if (!spread.is_reproducible || step.relative_l2 > chaotic)
    return request.left_out.push_back(spread_text(spread));
  if (std::ranges::none_of(request.sides, [&](const Side& side) { return is_measured_result(side, step); })) {
    return request.left_out.push_back(
        fmt::format("The spread was measured on another result, of {}, so it cannot judge these: measure it "
                    "on the program and the input that made one of them.",
                    format_shape(step.shape)));
  }
  // A spread far below the bounds of one transform makes nothing within reach of them a bug.
  const double pass_below = std::max(1.0, within_spread * step.excess);
  request.limits = {
      pass_below, spread.undisturbed_calls > 0 ? no_upper_limit : pass_below * beyond_spread / within_spread,
      LimitSource::measurement};
  request.notes.push_back(sentences({statistical_text(spread), undisturbed_text(spread)}));
}

}  // namespace fftscope
