#include "core/record/lockstep/final_results.hpp"

#include <fmt/format.h>

#include <set>
#include "core/array/error.hpp"
#include "core/array/rearrange.hpp"
#include "core/compare/compare.hpp"

namespace fftscope {
namespace {

/// A dump of two folders, or a lone result, which has no name.
struct ResultPair {
  std::string name;
  std::string quantity;
  /// In the bounds of one transform.
  double excess = 0;
  double distance = 0;
  std::function<std::array<Array, 2>()> arrays;
};

Array values_in(const Run& run) { return run.stages.empty() ? Array() : run.stages.rbegin()->second.values; }

/// The pairs of results in their order. They refer to `comparison`.
std::vector<ResultPair> pairs_in(const Comparison& comparison) {
  std::vector<ResultPair> pairs;
  for (const StepResult& step : comparison.timeline.steps) {
    if (!step.is_whole()) continue;
    pairs.push_back({step.name, step.quantity, step.measure.separation.excess, step.measure.difference, [&] {
                       const ArrayRequest request = comparison.timeline.load(step);
                       return std::array{values_in(std::get<Run>(request.sides.front())),
                                         values_in(std::get<Run>(request.sides.back()))};
                     }});
  }
  const StageResult* result = comparison.deciding();
  if (comparison.timeline.steps.empty() && result != nullptr && result->pair.assessment)
    pairs.push_back(
        {"", "", result->deciding_side().findings.excess, result->pair.assessment->difference.relative_l2(),
         [&] {
           return std::array{values_in(comparison.runs.front()), values_in(comparison.runs.back())};
         }});
  return pairs;
}

/// Results can agree as a whole while their weak values do not, and those began from the same numbers too.
/// Gives a sentence if many differ on their own scale, and the twin, if there is one, does not move them
/// alike.
std::string weak_values_text(const ResultPair& pair, const ResultPair* of_twin) {
  constexpr double stark = 1e-3;
  constexpr double many = 0.05;
  const auto [a, b] = pair.arrays();
  if (a.size() != b.size()) return {};
  std::vector<Index> differing;
  for (Index i = 0; i < a.size(); ++i) {
    if (modulus(a[i] - b[i]) > stark * std::max(modulus(a[i]), modulus(b[i]))) differing.push_back(i);
  }
  const auto count = static_cast<double>(differing.size());
  if (count <= many * static_cast<double>(a.size())) return {};
  if (of_twin != nullptr) {
    const std::array<Array, 2> twins = of_twin->arrays();
    std::erase_if(differing, [&, &a = a, &b = b](Index i) {
      return twins[0].size() != a.size() || twins[1].size() != a.size() ||
             modulus(a[i] - b[i]) <= lockstep_margin * lockstep_margin * modulus(twins[0][i] - twins[1][i]);
    });
    if (static_cast<double>(differing.size()) <= count / 2) return {};
  }
  const Index first = differing.front();
  return fmt::format(
      "The results agree only beside their largest values{}: {} differ on their own scale, first at {}, "
      "where their sizes are {} and {}. Save such values as a result of their own.",
      pair.name.empty() ? "" : ", in " + pair.name, counted(std::ssize(differing), "value"),
      format_position(unravel(first, a.shape())), format_number(modulus(a[first])),
      format_number(modulus(b[first])));
}

/// A few whole numbers, such as the place of a peak or a count, stay the same under many a bug.
bool is_coarse(const ResultPair& pair) {
  constexpr std::size_t many_levels = 64;
  const Array parts = as_components(pair.arrays().front());
  std::set<double> levels;
  for (Index i = 0; i < parts.size(); ++i) {
    const double value = parts[i].real();
    if (std::isfinite(value)) levels.insert(value);
    if (std::abs(value - std::round(value)) > 0 || levels.size() == many_levels) return false;
  }
  return true;
}

const ResultPair* pair_named(const std::vector<ResultPair>& pairs, const std::string& name) {
  const auto found = std::ranges::find(pairs, name, &ResultPair::name);
  return found != pairs.end() ? &*found : nullptr;
}

std::map<std::string, Limits> limits_from(const Walk& walk, const std::vector<ResultPair>& of_twin) {
  // A lone result is only one sample of rounding, so the deviation of the twin's inputs counts too. After the
  // programs have parted it does not, since their results may converge again.
  const double deviation_of_inputs = walk.have_parted() || of_twin.size() > 1 ? 0 : walk.twin->deviation();
  const bool can_prove = walk.have_made_same_calls() && walk.obstacle.empty();
  std::map<std::string, ResultPair> furthest_of_quantities;
  std::map<std::string, Limits> limits;
  for (const ResultPair& twin_pair : of_twin) {
    ResultPair& furthest = furthest_of_quantities[twin_pair.quantity];
    furthest.excess = std::fmax(furthest.excess, twin_pair.excess);
    furthest.distance = std::fmax(furthest.distance, twin_pair.distance);
    const double limit = walk.limit_for(std::max(deviation_of_inputs, furthest.distance));
    if (limit > widest_lockstep_limit) continue;
    const double pass_below = std::max({1.0, lockstep_margin * furthest.excess, limit / walk.limit_for(0)});
    limits[twin_pair.name] = {pass_below, can_prove ? lockstep_margin * pass_below : no_upper_limit,
                              LimitSource::measurement};
  }
  return limits;
}

/// Takes away a pass or a mismatch that the twin, or the lack of one, does not bear out.
Comparison checked(Comparison comparison, const std::vector<ResultPair>& of_twin) {
  const std::vector<ResultPair> pairs = pairs_in(comparison);
  for (std::size_t i = 0; i < pairs.size() && passes(comparison.verdict()); ++i) {
    if (std::string text = weak_values_text(pairs[i], pair_named(of_twin, pairs[i].name)); !text.empty())
      comparison.left_out.push_back(std::move(text));
  }
  const std::string deciding =
      comparison.timeline.steps.empty() ? "" : comparison.timeline.deciding_step().name;
  const ResultPair* own = pair_named(pairs, deciding);
  const ResultPair* twin_pair = pair_named(of_twin, deciding);
  if (comparison.verdict() == Verdict::mismatch && own != nullptr && twin_pair != nullptr &&
      std::min(own->distance, 1.0) < lockstep_margin * twin_pair->distance)
    comparison.obstacle = "Rounding alone moves that result about as far.";
  return comparison;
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
  Comparison bare = checked(compare(pool, request, stop), {});
  if (passes(bare.verdict()) && walk.departures.count() > 0 &&
      std::ranges::all_of(pairs_in(bare), is_coarse)) {
    bare.left_out.emplace_back(
        "The results are a few whole numbers, which cannot show that the programs agree. Save the values "
        "that they are taken from.");
    return bare;
  }
  if (passes(bare.verdict()) || !walk.twin) return bare;

  Request twin_request = request;
  twin_request.results = {results.at(walk.twinned_side), walk.twin->result()};
  const Comparison against_twin = compare(pool, twin_request, stop);
  const std::vector<ResultPair> of_twin = pairs_in(against_twin);
  request.limits = limits_from(walk, of_twin);
  return checked(compare(pool, request, stop), of_twin);
}

}  // namespace fftscope
