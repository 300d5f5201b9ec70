#include "core/compare/given_reference.hpp"

#include <fmt/format.h>

#include "core/array/random.hpp"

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

/// A reference that is this small beside the results is zero, apart from its own rounding.
constexpr double nothing_left = 1e-7;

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

ErrorBounds widened(ErrorBounds bounds, const Differences& errors) {
  for (std::size_t member = 0; member < bounds.each.size(); ++member) {
    const Difference& difference = errors.members[member];
    // The limits of powers are those of their amplitudes.
    const double units =
        bounds.keep == Keep::power && difference.a.peak > 0 ? 1 / std::sqrt(difference.a.peak) : 1;
    ErrorBound& limit = bounds.each[member];
    limit.l2 = std::max(limit.l2, alike_in_l2 * difference.error.l2 * units);
    limit.element = std::max(limit.element, alike_at_peak * difference.error.peak * units);
  }
  return bounds;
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

/// Whether two sides are as far from the reference as from each other, as magnified rounding leaves them. An
/// unrelated reference leaves errors of 1 or more.
bool err_alike(const StageResult& result, const std::vector<double>& errors) {
  if (errors.size() != 2 || !result.pair.assessment) return false;
  const auto [least, most] =
      std::minmax({errors[0], errors[1], result.pair.assessment->difference.relative_l2()});
  return most < 2.5 * least && least < 0.9;
}

/// Whether most of a side's values are grossly wrong on their own scale, and nearly right in the yardstick.
bool has_lost_weak_values(const Aligned& side, const Aligned& yardstick) {
  constexpr Index probes = 128;
  if (side.a.shape() != yardstick.a.shape() || !side.matched() || side.b.metadata().printed) return false;
  Index lost = 0;
  for (Index n = 0; n < probes; ++n) {
    const auto i = static_cast<Index>(random_bits(6, n) % side.a.size());
    const double size = modulus(side.a[i]);
    lost += modulus(side.b[i] - side.a[i]) > 0.1 * size && modulus(yardstick.b[i] - side.a[i]) < 0.002 * size
                ? 1
                : 0;
  }
  return 2 * lost > probes;
}

/// Why the reference can judge none of the sides; empty if it can.
std::string why_unusable(const StageResult& result, const std::optional<Nearest>& nearest, bool has_yardstick,
                         const Peers& peers) {
  const NumberFormat& format = peers.format;
  // A value that every program gets exactly, such as the one they start from, shows no precision at all.
  const bool is_exact =
      result.verdict() == Verdict::identical && nearest && nearest->errors.total.unequal == 0;
  const NumberFormat own =
      is_exact ? format_of(result.reference.type().precision) : evident_format(result.reference);
  const bool is_finer_than_the_tolerance = 100 * own.unit_roundoff() < peers.tolerance;
  if (!format.has_fixed_step() && own.bits <= format.bits && !is_finer_than_the_tolerance)
    return fmt::format(
        "The reference is no more precise than the {} results, so it cannot tell which is right. {}",
        format.name, format == float64_format ? "Leave it out." : "Compute it in float64 from start to end.");

  // One transform in half precision leaves more than these thresholds.
  const double least = 16 * format.unit_roundoff();
  const bool fits_no_side =
      std::ranges::none_of(result.sides, [](const SideResult& side) { return side.assessment.has_value(); });
  if (fits_no_side || (has_yardstick && nearest->errors.total.relative_l2() > std::max(distant, least)))
    return "The reference is too far from every result to judge them by. Either the results share a bug, or "
           "it is of another computation, or the problem has amplified rounding beyond use: compare an "
           "earlier step.";
  if (!has_yardstick) return {};

  const Difference& error = nearest->errors.total;
  const auto& between = result.pair.assessment;
  if (between && between->difference.one_sided == 0 &&
      error.relative_l2() > std::max(least_shared_error, least) &&
      error.error.l2 > shared_ratio * between->difference.error.l2)
    return "The results agree with each other far better than with the reference. Either they share a bug, "
           "or they share rounded constants or inputs: start the reference from the same values.";
  return {};
}

StageResult judged_beside(const std::optional<Nearest>& yardstick, Stage stage, const StageSides& sides,
                          const Array& reference, JudgingContext context) {
  const bool has_jumped = context.limits.source == LimitSource::history;
  if (yardstick) context.peers.rounds = 1;
  ErrorBounds bounds = bounds_among_peers(reference, context.peers);
  if (!yardstick) return judge_by_reference(stage, sides, reference, bounds, context);
  bounds = widened(std::move(bounds), yardstick->errors);

  // A jump between the sides has been proved without the reference, which is left to show the side.
  context.limits = {1, has_jumped ? 1 : beyond_chance,
                    has_jumped ? LimitSource::history : LimitSource::reference};
  // The errors of correct runs that amplify their rounding drift apart by any factor.
  if (const auto& history = context.comparison.history;
      history && (history->grew_gradually || history->rose_slightly))
    context.limits.fail_above = no_upper_limit;
  StageResult result = judge_by_reference(stage, sides, reference, bounds, context);
  for (std::size_t run = 0; run < sides.size() && !has_jumped; ++run) {
    SideResult& side = result.sides[run];
    if (side.assessment && side.findings.excess > side.limits.fail_above &&
        err_in_one_mode(yardstick->pair, aligned_to_reference(reference, sides[run]->values)))
      side.limits.fail_above = beyond_chance_in_one_mode;
  }
  return result;
}

}  // namespace

StageResult judge_by_given_reference(Stage stage, const StageSides& sides, const Axes& axes,
                                     Comparison& comparison) {
  const Array reference = shaped_like_results(comparison.reference.values, sides);
  const bool has_the_axes = std::ranges::all_of(
      axes, [&](int axis) { return axis < reference.rank() && axis >= -reference.rank(); });
  const JudgingContext context(comparison, has_the_axes ? checked_axes(axes, reference.rank()) : Axes());
  const std::optional<Nearest> nearest = nearest_side(sides, reference, context.peers);
  const bool has_tolerance = context.peers.tolerance > 0;
  const bool has_yardstick = !has_tolerance && nearest && is_yardstick(*nearest, sides, context.peers);
  StageResult result =
      judged_beside(has_yardstick ? nearest : std::nullopt, stage, sides, reference, context);

  std::vector<double> errors;
  for (const SideResult& side : result.sides)
    errors.push_back(side.assessment && side.assessment->difference.one_sided == 0
                         ? side.assessment->difference.relative_l2()
                         : NAN);

  std::string obstacle = why_unusable(result, nearest, has_yardstick, context.peers);
  if (obstacle.empty() && context.limits.source == LimitSource::history && passes(result.verdict())) {
    obstacle = "The reference is too far from both sides here to tell which one is wrong.";
    if (has_yardstick && err_alike(result, errors))
      comparison.obstacle = obstacle =
          "Both sides are about as far from the reference as from each other, so this step may only magnify "
          "rounding more than those before it. Compare this one dump with its reference.";
  }
  if (has_yardstick && nearest->errors.total.a.l2 < nothing_left * nearest->errors.total.b.l2)
    comparison.obstacle = obstacle =
        "The reference is nearly zero beside every result, so the results may hold nothing but rounding. "
        "Compare the values from before they cancel.";
  if (has_yardstick && !obstacle.empty() && comparison.obstacle.empty() && err_alike(result, errors))
    comparison.obstacle = obstacle;
  for (std::size_t run = 0; has_yardstick && obstacle.empty() && run < sides.size(); ++run) {
    SideResult& side = result.sides[run];
    if (side.is_present && passes(*side.verdict()) &&
        has_lost_weak_values(aligned_to_reference(reference, sides[run]->values), nearest->pair))
      side.left_out.emplace_back(
          "Most values are far below the peak, and one side has them wrong where the other has them right. "
          "If they matter, compare their logarithms, or powers with --keep power.");
  }
  if (!obstacle.empty()) comparison.left_out.push_back(obstacle);
  if (!obstacle.empty() && sides.size() > 1) {
    comparison.reference_was_set_aside = true;
    result = judge_by_agreement(stage, sides, JudgingContext(comparison, axes), comparison.notes);
  }
  result.reference_errors = std::move(errors);
  return result;
}

}  // namespace fftscope
