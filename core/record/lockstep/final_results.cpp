#include "core/record/lockstep/final_results.hpp"

#include "core/array/error.hpp"
#include "core/compare/compare.hpp"

namespace fftscope {
namespace {

/// How far the twin's result is from that of the first run.
struct ResultStray {
  std::string name;
  std::string quantity;
  /// In the bounds of one transform.
  double excess = 0;
  double distance = 0;
};

/// One for each dump in their order, or one without a name for a lone result.
std::vector<ResultStray> result_strays(const Comparison& comparison) {
  std::vector<ResultStray> strays;
  for (const StepResult& step : comparison.timeline.steps)
    strays.push_back({step.name, step.quantity, step.measure.separation.excess, step.measure.difference});
  const StageResult* result = comparison.deciding();
  if (strays.empty() && result != nullptr && result->pair.assessment)
    strays.push_back({"", "", result->deciding_side().findings.excess, result->pair.assessment->difference.relative_l2()});
  return strays;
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
    // Once the programs have parted, the twin's inputs say nothing of results that converge all the same.
  const double stray_of_inputs = walk.have_parted() ? 0 : walk.twin->stray();
  std::map<std::string, ResultStray> furthest_of_quantities;
  const bool can_prove = walk.have_made_same_calls() && walk.obstacle.empty();
  for (const ResultStray& stray : result_strays(compare(pool, of_twin, stop))) {
    ResultStray& furthest = furthest_of_quantities[stray.quantity];
    furthest.excess = std::fmax(furthest.excess, stray.excess);
    furthest.distance = std::fmax(furthest.distance, stray.distance);
    const double limit = walk.limit_for(std::max(stray_of_inputs, furthest.distance));
    if (limit > widest_lockstep_limit) continue;
    const double pass_below = std::max({1.0, lockstep_margin * furthest.excess, limit / walk.limit_for(0)});
    request.limits[stray.name] = {pass_below, can_prove ? lockstep_margin * pass_below : no_upper_limit, LimitSource::measurement};
  }
  if (request.limits.empty()) return bare;
return compare(pool, request, stop);
}

}  // namespace fftscope
