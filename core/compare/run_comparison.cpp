#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/compare/comparison_runner.hpp"
#include "core/compare/inference.hpp"
#include "core/compare/preparation.hpp"
#include "core/compare/steps/step_runner.hpp"

namespace fftscope {

namespace {

/// The files among three or more sides that have a finer format than the coarsest, if those are several.
std::optional<ArrayRequest> without_coarsest_sides(const ArrayRequest& request,
                                                   const NumberFormat& coarsest) {
  if (request.sides.size() < 3 || request.experiment.format() || std::ranges::any_of(request.sides, is_live))
    return std::nullopt;
  ArrayRequest finer = request;
  std::erase_if(finer.sides, [&](const Side& side) {
    return format_of_results({.sides = {side}}).value_or(coarsest).bits <= coarsest.bits;
  });
  if (finer.sides.size() < 2 || finer.sides.size() == request.sides.size()) return std::nullopt;
  finer.notes.push_back(
      fmt::format("The {} results are not shown. They pass in their own precision, which would hide this.",
                  coarsest.name));
  return finer;
}

}  // namespace

Comparison run_comparison(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
                          const ComparisonObserver& observer) {
  if (!request.reference.values.empty() && !request.operands.input.empty())
    throw InputError(
        "A reference of your own takes the place of the one computed from an input: leave out one of the "
        "two.");
  if (!request.experiment.steps.empty()) return run_comparison_of_steps(pool, request, stop, observer);
  Comparison whole = needs_inference(request) ? run_with_inference(pool, request, stop, observer)
                                              : run_as_stated(pool, request, stop, observer);
  // A coarse side must not loosen the bounds between the others.
  const auto finer = passes(whole.verdict()) ? without_coarsest_sides(request, whole.format) : std::nullopt;
  if (!finer) return whole;
  Comparison part = run_comparison(pool, *finer, stop, {observer.status});
  return passes(part.verdict()) ? std::move(whole) : std::move(part);
}

}  // namespace fftscope
