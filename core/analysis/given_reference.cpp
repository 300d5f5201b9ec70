#include "core/analysis/given_reference.hpp"

#include "core/analysis/doubts.hpp"
#include "core/analysis/verdict_rules.hpp"
#include "core/diagnosis/threshold.hpp"

namespace fftscope {
namespace {

/// How many times the nearest side's error passes as rounding, in the L2 norm and at one element.
constexpr double alike_in_l2 = 10;
constexpr double alike_at_peak = 30;
/// How many times those limits an error must be to be a bug without a cause or a jump to show for it.
constexpr double beyond_chance = 10;
/// The same where both errors have one shape, so that their ratio is that of two random numbers.
constexpr double beyond_chance_in_one_mode = 1000;
/// A relative error from which the reference settles nothing.
constexpr double distant = 1e-2;
/// Sides share an error if it is above the first, and more than the second times their difference.
constexpr double least_shared_error = 1e-4;
constexpr double shared_ratio = 100;

/// The side that is nearest to the reference.
struct Nearest {
  std::size_t run = 0;
  Aligned pair;
  Differences errors;
};

/// A reference that was saved as a flat list takes the shape of the results.
Array shaped_like_results(const Array& reference, const StageSides& sides) {
  for (const StageValues* side : sides) {
    if (side != nullptr && is_flat(reference.shape()) && side->values.size() == reference.size() &&
        !is_flat(side->values.shape()))
      return reference.reshaped(side->values.shape());
  }
  return reference;
}

std::optional<Nearest> nearest_side(const StageSides& sides, const Array& reference, const Peers& peers) {
  std::optional<Nearest> nearest;
  for (std::size_t run = 0; run < sides.size(); ++run) {
    if (sides[run] == nullptr) continue;
    Aligned pair = aligned_to_reference(reference, sides[run]->values);
    if (!pair.matched()) continue;
    if (peers.keep == Keep::phase && !pair.b.is_complex()) pair.b = unwrapped_towards(pair.b, pair.a);
    Differences errors = measure_differences(pair.a, pair.b, {pair.a.shape(), peers.axes});
    if (errors.total.one_sided == 0 && (!nearest || errors.total.error.l2 < nearest->errors.total.error.l2))
      nearest = {run, std::move(pair), std::move(errors)};
  }
  return nearest;
}

/// A lone result shows nothing of another's rounding. Nor does one that was computed in a higher precision,
/// and only saved in this one, which leaves less than half a unit.
bool is_yardstick(const Nearest& nearest, const StageSides& sides, const Peers& peers) {
  const bool is_rounded_throughout = nearest.errors.total.relative_l2() > 0.75 * peers.format.unit_roundoff();
  return std::ranges::count_if(sides, std::identity()) > 1 && is_rounded_throughout &&
         peers.keep != Keep::phase;
}

Limits widened(Limits limits, const Differences& errors) {
  for (std::size_t member = 0; member < limits.each.size(); ++member) {
    const Difference& difference = errors.members[member];
    // The limits of powers are those of their amplitudes.
    const double units =
        limits.keep == Keep::power && difference.a.peak > 0 ? 1 / std::sqrt(difference.a.peak) : 1;
    Limit& limit = limits.each[member];
    limit.l2 = std::max(limit.l2, alike_in_l2 * difference.error.l2 * units);
    limit.element = std::max(limit.element, alike_at_peak * difference.error.peak * units);
  }
  return limits;
}

/// A problem that amplifies one pattern leaves that pattern, in some size, as the error of every correct run.
bool err_in_one_mode(const Aligned& one, const Aligned& other) {
  if (one.a.shape() != other.a.shape()) return false;
  Complex overlap;
  double first = 0;
  double second = 0;
  for (Index i = 0; i < one.a.size(); ++i) {
    const Complex left = one.b[i] - one.a[i];
    const Complex right = other.b[i] - other.a[i];
    overlap += std::conj(left) * right;
    first += std::norm(left);
    second += std::norm(right);
  }
  return std::abs(overlap) > 0.9 * std::sqrt(first) * std::sqrt(second);
}

/// For a side that is beyond the limits that the yardstick sets.
Doubt doubt_beside(const Nearest& yardstick, const Aligned& pair, const Limits& limits,
                   const Assessment& assessment, Course course) {
  const Doubt doubt = doubt_of_growth(pair, limits, assessment, course);
  const bool is_open = doubt == Doubt::none || doubt == Doubt::cancellation || doubt == Doubt::tiny_noise ||
                       doubt == Doubt::unclear_jump;
  if (!is_open || course == Course::jump || course == Course::carried || assessment.difference.one_sided > 0)
    return doubt;
  // A few values that stand apart are a fault between any two files, unless a mask or a clamp may have set
  // them.
  const bool may_have_flipped =
      doubt == Doubt::cancellation || holds_a_common_value(pair.a, pair.b, assessment.worst);
  if (may_have_flipped && lies_in_few_weak_values(pair.a, pair.b)) return Doubt::threshold;
  const double chance = err_in_one_mode(yardstick.pair, pair) ? beyond_chance_in_one_mode : beyond_chance;
  return assessment.excess > chance ? Doubt::none : Doubt::somewhat_further;
}

/// Why the reference can judge none of the sides, if it cannot.
Doubt doubt_of_reference(const StageResult& result, const std::optional<Nearest>& nearest,
                         const Peers& peers) {
  // A value that every program gets exactly, such as the one they start from, shows no precision at all.
  const bool is_exact = result.verdict == Verdict::identical && nearest && nearest->errors.total.unequal == 0;
  const NumberFormat own =
      is_exact ? format_of(result.reference.type().precision) : evident_format(result.reference);
  if (!peers.format.has_fixed_step() && own.bits <= peers.format.bits) return Doubt::coarse_reference;
  if (std::ranges::none_of(result.sides, [](const SideResult& side) { return side.assessment.has_value(); }))
    return Doubt::distant_reference;
  if (!result.yardstick) return Doubt::none;
  const Difference& error = nearest->errors.total;
  // One transform in half precision leaves more than these thresholds.
  const double least = 16 * peers.format.unit_roundoff();
  if (error.relative_l2() > std::max(distant, least)) return Doubt::distant_reference;
  const auto& between = result.pair.assessment;
  const bool is_shared = between && between->difference.one_sided == 0 &&
                         error.relative_l2() > std::max(least_shared_error, least) &&
                         error.error.l2 > shared_ratio * between->difference.error.l2;
  return is_shared ? Doubt::shared_error : Doubt::none;
}

}  // namespace

StageResult judge_by_given_reference(Stage stage, const StageSides& sides, const Array& given,
                                     const Peers& peers) {
  const Array reference = shaped_like_results(given, sides);
  Peers known = peers;
  if (std::ranges::any_of(peers.axes,
                          [&](int axis) { return axis >= reference.rank() || axis < -reference.rank(); }))
    known.axes.clear();
  known.axes = checked_axes(known.axes, reference.rank());
  const std::optional<Nearest> nearest = nearest_side(sides, reference, known);
  const bool has_yardstick = nearest && is_yardstick(*nearest, sides, known);
  if (has_yardstick) known.rounds = 1;
  Limits limits = limits_among_peers(reference, known);
  if (has_yardstick) limits = widened(std::move(limits), nearest->errors);
  const auto find_doubt = [&](const Aligned& pair, const Limits& own, const Assessment& assessment) {
    const Doubt doubt = doubt_against_reference(pair, own, assessment);
    if (doubt == Doubt::non_finite_input) return Doubt::non_finite_reference;
    if (doubt != Doubt::none || assessment.verdict != Verdict::mismatch) return doubt;
    return has_yardstick ? doubt_beside(*nearest, pair, own, assessment, known.course)
                         : doubt_of_growth(pair, own, assessment, known.course);
  };
  StageResult result = judge_by_reference(stage, sides, reference, limits, find_doubt);
  if (has_yardstick) result.yardstick = nearest->run;
  if (const Doubt doubt = doubt_of_reference(result, nearest, known); doubt != Doubt::none) {
    for (SideResult& side : result.sides) side.doubt = side.measured ? doubt : Doubt::none;
    settle_verdict(result);
  }
  return result;
}

}  // namespace fftscope
