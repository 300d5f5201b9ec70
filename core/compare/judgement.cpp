#include "core/compare/judgement.hpp"

#include <fmt/format.h>

#include "core/array/spectrum.hpp"
#include "core/diagnosis/evidence.hpp"
#include "core/diagnosis/second_look.hpp"
#include "core/verdict/hidden_differences.hpp"
#include "core/verdict/magnified_rounding.hpp"

namespace fftscope {
namespace {

std::string non_finite_text(const Comparison& comparison) {
  if (comparison.computed() != nullptr)
    return "The input has NaN or Inf, or its exact result overflows, so nothing can be said of rounding. "
           "Compare results of a finite input.";
  return comparison.has_reference()
             ? "The reference has NaN or Inf, so it cannot judge the results. Find where they arise in it "
               "first."
             : "Both have NaN or Inf in the same places, which is never a pass. Find where they arise first.";
}

bool is_within(const Aligned& pair, const ErrorBounds& bounds) {
  return assess(pair.a, pair.b, bounds, ExpectedKind::peer).agrees();
}

/// Two batch members share their rounding if a library transforms them together, as cuFFT does for odd real
/// lengths, or if they are really the real and imaginary parts of one.
bool may_be_paired_rounding(const Aligned& pair, const ErrorBounds& bounds) {
  if (bounds.each.size() < 2) return false;
  const Index length = pair.a.is_complex()
                           ? apparent_real_length(pair.a, static_cast<int>(pair.axes.size())).value_or(0)
                           : pair.a.shape()[pair.axes.back()];
  const bool has_parts_axis = !pair.a.is_complex() && pair.a.shape().back() == 2 &&
                              std::ranges::count(pair.axes, pair.a.rank() - 1) == 0;
  return (length % 2 == 1 || has_parts_axis) && is_within(pair, shared_in_pairs(bounds));
}

/// Where an overflow turns into NaN, and how far that spreads, depends on the order of the sums.
bool have_both_overflowed(const Aligned& pair, const Difference& difference, const NumberFormat& format) {
  constexpr double near_the_top = 1e-3;
  return difference.a.non_finite > 0 && difference.b.non_finite > 0 &&
         std::max(magnitude_of(pair.a).peak, magnitude_of(pair.b).peak) >
             near_the_top * format.largest_value();
}

/// What explains all of a difference between bare results, so that no cause is worth looking for.
std::string explanation_without_reference(const Aligned& pair, const ErrorBounds& bounds,
                                          const Difference& difference, const JudgingContext& context) {
  const NumberFormat& format = context.peers.format;
  if (have_both_overflowed(pair, difference, format))
    return fmt::format("The values overflow {} on both sides. Scale the input down.", format.name);
  if (difference.one_sided == 0 && may_be_paired_rounding(pair, bounds) && !zeroed_signal({pair.a, pair.b}))
    return "A weak batch member is off by no more than its neighbour's rounding, which it carries if the two "
           "were transformed together. Give the input with --input to settle it.";
  const Array& input = context.comparison.operands.input;
  if (input.empty()) return {};
  const Magnitude size = magnitude_of(input);
  if (size.non_finite > 0 && difference.a.non_finite > 0 && difference.b.non_finite > 0)
    return "The input has NaN or Inf, which spread differently in each library. Compare results of a finite "
           "input.";
  if (difference.one_sided == 0 && format.bits >= float32_format.bits &&
      difference.peak() <= model_for_dump(input, {}, format).transform(size).element)
    return "Both results are as small as the rounding of the input, so they may hold nothing else, like the "
           "imaginary part of a real signal. Compare the values from before they cancel.";
  return {};
}

/// Why bounds that two arrays are within could not have caught a bug; empty if they could.
std::string what_the_bounds_hide(const Aligned& pair, const ErrorBounds& bounds, const Difference& difference,
                                 const JudgingContext& context) {
  const Peers& peers = context.peers;
  if (peers.format.has_fixed_step() || bounds.keep == Keep::phase) return {};
  if (peers.rounds > 1 && context.comparison.computed() == nullptr && peers.tolerance == 0 &&
      difference.relative_l2() > diverged && peers.format.bits >= float32_format.bits)
    return "So many iterations could round this far apart, and so could a bug. Compare the results of fewer.";
  const ErrorBounds passing = bounds.scaled(context.limits.pass_below);
  const bool are_axes_open = context.comparison.computed() == nullptr && peers.axes.empty();
  const bool has_columns = are_axes_open && is_table(pair.a, pair.b);
  if (are_axes_open && (difference.coarse > 0 || has_columns)) {
    if (std::string text = weak_column_text(pair.a, pair.b, passing, peers); !text.empty()) return text;
  }
  return coarse_printing_text(pair.a, pair.b, passing,
                              has_columns ? Members(pair.a.shape(), {0}) : bounds.members);
}

/// Limits that come from other runs or steps do not foresee a value that happens to be sensitive in this one.
void allow_for_sensitive_values(Judgement& judgement, const Aligned& pair, const ErrorBounds& bounds,
                                const JudgingContext& context) {
  const Assessment& assessment = *judgement.assessment;
  const std::optional<History>& history = context.comparison.history;
  const bool is_finite = assessment.difference.one_sided == 0;
  const bool has_risen = history && !history->grew_gradually && history->rise > 1;
  if (judgement.verdict() != Verdict::mismatch && !has_risen) return;

  // One value has had no time to affect the others, and limits from a twin foresee many sensitive ones.
  const bool may_be_chance =
      !context.limits.share_a_start || !is_finite || differ_in_few_values(pair.a, pair.b);
  if (std::string threshold = is_finite && may_be_chance ? threshold_explanation(pair.a, pair.b) : "";
      !threshold.empty()) {
    // In a series the program has gone on from there, and the few values can differ in any way.
    judgement.awaits_diagnosis = !has_risen;
    return judgement.allow_for(std::move(threshold));
  }
  if (is_finite && has_risen) return;
  std::string explanation =
      may_be_chance ? sensitive_values_explanation(pair.a, pair.b, bounds, assessment) : "";
  if (explanation.empty() && is_finite)
    explanation =
        long_sum_explanation(pair.a, pair.b, assessment.difference, context.peers.format, context.peers.axes);
  if (!explanation.empty()) judgement.allow_for(std::move(explanation));
}

}  // namespace

JudgingContext::JudgingContext(const Comparison& of, const Axes& axes)
    : comparison(of),
      peers{axes, comparison.format, comparison.stated.keep.value_or(Keep::complex),
            static_cast<double>(comparison.stated.iterations), comparison.stated.tolerance},
      limits(comparison.measured_limits) {
  if (comparison.computed() != nullptr) limits = {1, 1, LimitSource::theory};
  // Two results that are each within the tolerance of the truth can be twice that apart.
  if (comparison.stated.tolerance > 0)
    limits = {1, comparison.has_reference() ? 1.0 : 2.0, LimitSource::tolerance};
  if (comparison.history && comparison.history->fail_above < limits.fail_above)
    limits = {limits.pass_below, std::max(limits.pass_below, comparison.history->fail_above),
              LimitSource::history};
}

std::optional<NumberFormat> whole_number_storage(const Aligned& pair) {
  // Labels and masks are exact, and any difference in them is real.
  constexpr double largest_label = 16;
  std::optional<NumberFormat> coarsest;
  for (const NumberFormat& format : {stored_format(pair.a), stored_format(pair.b)}) {
    if (format.has_fixed_step()) coarsest = coarser(coarsest.value_or(format), format);
  }
  const auto is_label = [&](const Array& values) {
    return magnitude_of(values).peak <= largest_label * coarsest->smallest_value();
  };
  return coarsest && is_label(pair.a) && is_label(pair.b) ? std::nullopt : coarsest;
}

Judgement judgement_of_other_shape(const JudgingContext& context) {
  Judgement judgement{{.excess = HUGE_VAL, .has_fault = true}, context.limits};
  judgement.awaits_diagnosis = context.comparison.obstacle.empty();
  if (!context.comparison.obstacle.empty()) judgement.allow_for(context.comparison.obstacle);
  return judgement;
}

Judgement judgement_of(const Aligned& pair, const ErrorBounds& bounds, const Assessment& assessment,
                       const JudgingContext& context) {
  const Comparison& comparison = context.comparison;
  const Difference& difference = assessment.difference;
  const bool has_lone_nan = difference.one_sided > 0 && std::isinf(assessment.excess);
  Judgement judgement{
      {assessment.excess, difference.unequal == 0, has_lone_nan}, context.limits, {}, assessment};
  if (assessment.unmeasured_members > 0) judgement.left_out.push_back(non_finite_text(comparison));

  if (passes(judgement.verdict())) {
    if (std::string text = what_the_bounds_hide(pair, bounds, difference, context); !text.empty())
      judgement.left_out.push_back(std::move(text));
  }
  const double tolerance = context.peers.tolerance;
  if (passes(judgement.verdict()) && tolerance > 0 && tolerance < 16 * context.peers.format.unit_roundoff() &&
      difference.relative_l2() > tolerance)
    judgement.left_out.push_back(
        fmt::format("The tolerance of {} is missed, but {} rounding alone can exceed it. Compute in a finer "
                    "format, or allow more.",
                    format_number(tolerance), context.peers.format.name));
  if (!assessment.exceeds_bounds()) {
    const Mismatch sides{.expected = pair.a,
                         .actual = pair.b,
                         .expected_name = comparison.has_reference() ? std::string(reference_name) : "A",
                         .axes = pair.axes,
                         .format = context.peers.format,
                         .problem = comparison.problem,
                         .tolerance = context.peers.tolerance};
    const auto fault =
        comparison.obstacle.empty() ? fault_in_weak_values(sides, bounds, difference) : std::nullopt;
    judgement.awaits_diagnosis = judgement.findings.has_proved_cause =
        fault && fault->kind != CauseKind::unknown;
    if (fault && fault->kind == CauseKind::unknown && judgement.left_out.empty())
      judgement.left_out.push_back(
          fmt::format("The sides differ by a factor in {}, which is far weaker than the rest. That is a bug "
                      "if it is a batch member, and rounding if it is a line of zeros in one transform: "
                      "state the transformed axes with --axes.",
                      format_region(*fault->region, pair.a.shape())));
    return judgement;
  }

  const auto steps = context.peers.format.has_fixed_step() ? std::nullopt : whole_number_storage(pair);
  judgement.is_within_saved_precision =
      steps && is_within(pair, bounds.plus(step_allowance(*steps, bounds.members)));
  std::string explanation = comparison.obstacle;
  if (explanation.empty() && judgement.is_within_saved_precision)
    explanation =
        "The values were saved as whole numbers, whose own rounding can explain that. Save them as floats, "
        "or if the work was done in fixed point, state --precision q15 or q31.";
  if (explanation.empty() && !comparison.has_reference())
    explanation = explanation_without_reference(pair, bounds, difference, context);
  if (explanation.empty() && comparison.computed() == nullptr &&
      differ_by_wrapped_phases(pair.a, pair.b, difference))
    explanation = sensitive_values_explanation(pair.a, pair.b, bounds, assessment);
  if (!explanation.empty()) {
    judgement.allow_for(std::move(explanation));
    return judgement;
  }

  judgement.awaits_diagnosis =
      has_lone_nan || !comparison.history ||
      (!comparison.history->grew_gradually && assessment.excess > comparison.history->rounding_so_far);
  const bool has_exact_limits =
      comparison.computed() != nullptr || (context.limits.source == LimitSource::tolerance && !has_lone_nan);
  if (!has_exact_limits) allow_for_sensitive_values(judgement, pair, bounds, context);
  return judgement;
}

}  // namespace fftscope
