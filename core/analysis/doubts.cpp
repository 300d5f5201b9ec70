#include "core/analysis/doubts.hpp"

#include "core/array/spectrum.hpp"
#include "core/diagnosis/threshold.hpp"

namespace fftscope {
namespace {

bool may_be_whole_number_rounding(const Aligned& pair, const Limits& limits, const Assessment& assessment) {
  // Labels and masks are exact, and any difference in them is real.
  constexpr double largest_label = 16;
  const auto storage = whole_number_storage(pair);
  if (!storage || assessment.difference.peak() <= largest_label * storage->smallest_value()) return false;
  return passes(
      assess(pair.a, pair.b, limits.plus(step_allowance(*storage, limits.members)), Standing::peer).verdict);
}

/// Two batch members share their rounding if a library transforms them together, as cuFFT does for odd real
/// lengths, or if they are really the real and imaginary parts of one.
bool may_be_paired_rounding(const Aligned& pair, const Limits& limits) {
  if (limits.each.size() < 2) return false;
  const Index length = pair.a.is_complex()
                           ? apparent_real_length(pair.a, static_cast<int>(pair.axes.size())).value_or(0)
                           : pair.a.shape()[pair.axes.back()];
  const bool has_parts_axis = !pair.a.is_complex() && pair.a.shape().back() == 2 &&
                              std::ranges::count(pair.axes, pair.a.rank() - 1) == 0;
  return (length % 2 == 1 || has_parts_axis) &&
         passes(assess(pair.a, pair.b, shared_in_pairs(limits), Standing::peer).verdict);
}

/// Where an overflow turns into NaN, and how far that spreads, depends on the order of the sums.
bool have_both_overflowed(const Aligned& pair, const Difference& difference, const NumberFormat& format) {
  constexpr double near_the_top = 1e-3;
  if (difference.a.non_finite == 0 || difference.b.non_finite == 0) return false;
  return std::max(magnitude_of(pair.a).peak, magnitude_of(pair.b).peak) >
         near_the_top * format.largest_value();
}

}  // namespace

std::optional<NumberFormat> whole_number_storage(const Aligned& pair) {
  std::optional<NumberFormat> coarsest;
  for (const NumberFormat& format : {stored_format(pair.a), stored_format(pair.b)}) {
    if (format.has_fixed_step()) coarsest = coarser(coarsest.value_or(format), format);
  }
  return coarsest;
}

Doubt doubt_from(Amplifier amplifier) {
  switch (amplifier) {
    case Amplifier::many_steps: return Doubt::cancellation;
    case Amplifier::logarithm: return Doubt::logarithm;
    case Amplifier::quotient: return Doubt::quotient;
    case Amplifier::phase: return Doubt::phase;
    case Amplifier::zero_result: return Doubt::tiny_noise;
    case Amplifier::none: break;
  }
  return Doubt::none;
}

Doubt doubt_from(Amplifier amplifier, Course course) {
  const bool leaves_no_mark = amplifier == Amplifier::none || amplifier == Amplifier::many_steps ||
                              amplifier == Amplifier::zero_result;
  switch (course) {
    case Course::gradual: return Doubt::gradual_growth;
    case Course::unclear_jump: return leaves_no_mark ? Doubt::unclear_jump : doubt_from(amplifier);
    case Course::jump: return leaves_no_mark ? Doubt::none : doubt_from(amplifier);
    case Course::carried: return Doubt::none;
    case Course::unknown: break;
  }
  return doubt_from(amplifier);
}

Doubt doubt_of_growth(const Aligned& pair, const Limits& limits, const Assessment& assessment,
                      Course course) {
  const bool is_finite = assessment.difference.one_sided == 0;
  // Most steps of a series take one of these two courses, which spare the search for an amplifier's marks.
  if (course == Course::carried || course == Course::gradual) return doubt_from(Amplifier::none, course);
  Amplifier amplifier = likely_amplifier(pair.a, pair.b, limits, assessment);
  // A divisor or a logarithm's argument that comes near zero in one step does so in a few places only.
  const bool is_pointwise = amplifier == Amplifier::quotient || amplifier == Amplifier::logarithm;
  if (course == Course::jump && is_finite && is_pointwise && !lies_in_a_handful(pair.a, pair.b))
    amplifier = Amplifier::none;
  const Doubt doubt = doubt_from(amplifier, course);
  const bool jumped = course != Course::unknown && (doubt == Doubt::none || doubt == Doubt::unclear_jump);
  return jumped && is_finite && lies_in_few_weak_values(pair.a, pair.b) ? Doubt::threshold : doubt;
}

Doubt doubt_against_reference(const Aligned& pair, const Limits& limits, const Assessment& assessment) {
  if (assessment.verdict == Verdict::inconclusive) return Doubt::non_finite_input;
  if (assessment.verdict != Verdict::mismatch) return Doubt::none;
  if (assessment.difference.one_sided > 0) return limits.may_overflow ? Doubt::overflow : Doubt::none;
  return may_be_whole_number_rounding(pair, limits, assessment) ? Doubt::whole_numbers : Doubt::none;
}

Doubt doubt_between_peers(const Aligned& pair, const Peers& peers, const PeerAssessment& outcome) {
  const auto& [limits, assessment] = outcome;
  if (passes(assessment.verdict)) return Doubt::none;
  if (have_both_overflowed(pair, assessment.difference, peers.format)) return Doubt::overflow;
  if (assessment.verdict == Verdict::inconclusive) return Doubt::non_finite_in_both;
  if (assessment.difference.one_sided == 0) {
    if (!peers.format.has_fixed_step() && may_be_whole_number_rounding(pair, limits, assessment))
      return Doubt::whole_numbers;
    if (may_be_paired_rounding(pair, limits)) return Doubt::paired_members;
  }
  return doubt_of_growth(pair, limits, assessment, peers.course);
}

}  // namespace fftscope
