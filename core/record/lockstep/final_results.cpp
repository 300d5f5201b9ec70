#include "core/record/lockstep/final_results.hpp"

#include "core/array/error.hpp"
#include "core/compare/compare.hpp"

namespace fftscope {
namespace {

/// In the bounds of one transform, at its worst step.
double excess_of(const Comparison& comparison) {
  double excess =
      comparison.deciding() != nullptr ? comparison.deciding()->deciding_side().findings.excess : HUGE_VAL;
  for (const StepResult& step : comparison.timeline.steps)
    excess = std::fmax(excess, step.measure.separation.excess);
  return excess;
}

double distance_of(const Comparison& comparison) {
  const StageResult* result = comparison.deciding();
  double distance = result != nullptr && result->pair.assessment
                        ? result->pair.assessment->difference.relative_l2()
                        : HUGE_VAL;
  for (const StepResult& step : comparison.timeline.steps)
    distance = std::fmax(distance, step.measure.difference);
  return distance;
}

}  // namespace

std::optional<Comparison> compare_final_results(EnginePool& pool, Walk& walk, const std::stop_token& stop) {
  const std::vector<GivenArray> results{walk.programs[0].run->result(), walk.programs[1].run->result()};
  if (results[0].name.empty() && results[1].name.empty()) return std::nullopt;
  if (results[0].name.empty() || results[1].name.empty())
    throw InputError("Only one side has a result: have both return one, or neither.");
  Request request{results};
  // A result may be saved in a wider format than it was computed in.
  if (walk.format() == float32_format) request.stated.set_format(float32_format);
  Comparison bare = compare(pool, request, stop);
  if (passes(bare.verdict()) || !walk.twin) return bare;

  Request of_twin = request;
  of_twin.results = {results.at(walk.twinned_side), walk.twin->result()};
  const Comparison strayed = compare(pool, of_twin, stop);
  const double limit = walk.limit_for(std::max(walk.twin->stray(), distance_of(strayed)));
  if (limit > widest_lockstep_limit) return bare;
  const double pass_below = std::max({1.0, lockstep_margin * excess_of(strayed), limit / walk.limit_for(0)});
  const bool have_made_same_calls =
      walk.unpaired_of_a.others + walk.departures.unpaired().others == 0 && walk.obstacle.empty();
  request.limits = {pass_below, have_made_same_calls ? lockstep_margin * pass_below : no_upper_limit,
                    LimitSource::measurement};
  return compare(pool, request, stop);
}

}  // namespace fftscope
