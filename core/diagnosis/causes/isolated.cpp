#include <fmt/format.h>

#include "core/diagnosis/hypothesis.hpp"
#include "core/verdict/magnified_rounding.hpp"

namespace fftscope::causes {

namespace {

/// The tail of magnified rounding has no such gap between the wrong elements and the rest.
bool stand_apart(const Evidence& evidence, const ErrorBounds& bounds, const std::vector<Index>& wrong) {
  constexpr double gap = 16;
  double least = HUGE_VAL;
  for (const Index i : wrong)
    least = std::min(
        least,
        error_at(bounds, evidence.expected, i, evidence.actual[i], evidence.actual.metadata()).excess());
  return least >= gap || evidence.wrong_elements(bounds.scaled(least / gap), std::ssize(wrong));
}

}  // namespace

Hypotheses few_wrong_elements(const Evidence& evidence) {
  constexpr std::size_t most_listed = 5;
  const Index size = evidence.expected.size();
  if (!evidence.same_shape() || size < 4) return {};
  // A lost peak makes the strict limits too narrow for the rest.
  const bool lost_peak = std::ranges::any_of(evidence.sample, [&](Index i) {
    return evidence.actual[i] == 0.0 && modulus(evidence.expected[i]) == evidence.expected_size.peak;
  });
  const ErrorBounds& bounds = lost_peak && evidence.expected_size.peak < 1e4 * evidence.actual_size.peak
                                  ? evidence.expected_bounds
                                  : evidence.strict_bounds;
  const auto wrong = evidence.wrong_elements(bounds, few_elements(size));
  if (!wrong || wrong->empty() || evidence.may_be_magnified_rounding()) return {};
  if (!evidence.bounds_are_certain() && !stand_apart(evidence, bounds, *wrong)) return {};

  // A zero bin alone has a cause of its own, or is what is left of a mean.
  if (!evidence.bounds_are_certain() && evidence.expected.is_complex() && *wrong == std::vector<Index>{0} &&
      evidence.actual[0] != 0.0 &&
      10 * modulus(evidence.actual[0] - evidence.expected[0]) * std::sqrt(size) < evidence.expected_size.l2)
    return {};

  std::vector<std::string> places;
  for (const Index i : std::span(*wrong).first(std::min(wrong->size(), most_listed)))
    places.push_back(format_position(unravel(i, evidence.shape())));
  if (wrong->size() > most_listed) places.push_back(fmt::format("{} more", wrong->size() - most_listed));
  const Index worst = std::ranges::max(
      *wrong, {}, [&](Index i) { return modulus(evidence.actual[i] - evidence.expected[i]); });
  Hypothesis found{
      .detail =
          fmt::format("{{B}} differs from {{A}} only at {}. {} it is {} instead of {}.", listed(places),
                      wrong->size() > 1 ? "At the worst of these," : "There",
                      format_complex(evidence.actual[worst], 7), format_complex(evidence.expected[worst], 7)),
      .undo = without([elements = *wrong](Index i) { return std::ranges::binary_search(elements, i); }),
      .bounds = bounds,
      .region = region_of(*wrong, evidence.shape()),
      .has_own_evidence = true};
  // The rest must be well within its limit, or these are merely the tail of a wider error.
  for (ErrorBound& limit : found.bounds->each) limit.element *= 0.5;
  const Index last_stretch =
      evidence.expected.rank() > 1 ? std::min(evidence.shape().back(), size / 8) : size / 32;
  if (wrong->size() > 1 && wrong->front() >= size - last_stretch) {
    found.advice =
        "These all lie at the very end of the array, so check the size of every buffer and copy: a half "
        "spectrum has n/2+1 values along its last axis, and an in-place real transform needs rows of "
        "2·(n/2+1).";
  }
  return {found};
}

}  // namespace fftscope::causes
