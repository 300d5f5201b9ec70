#include <fmt/format.h>

#include "core/diagnosis/hypothesis.hpp"

namespace fftscope::causes {

Hypotheses isolated(const Evidence& evidence) {
  constexpr std::size_t most_listed = 5;
  const Index size = evidence.expected.size();
  if (!evidence.same_shape() || size < 4) return {};
  // A lost peak makes the strict limits too narrow for the rest.
  const bool lost_peak = std::ranges::any_of(evidence.sample, [&](Index i) {
    return evidence.actual[i] == 0.0 && modulus(evidence.expected[i]) == evidence.expected_size.peak;
  });
  const Limits& limits = lost_peak && evidence.expected_size.peak < 1e4 * evidence.actual_size.peak
                             ? evidence.trusting
                             : evidence.strict;
  const auto wrong =
      evidence.wrong_elements(limits, std::max<Index>(1, std::min(size / 16, 16 + size / 10000)));
  if (!wrong || wrong->empty()) return {};

  std::vector<std::string> places;
  for (const Index i : std::span(*wrong).first(std::min(wrong->size(), most_listed)))
    places.push_back(format_position(unravel(i, evidence.shape())));
  if (wrong->size() > most_listed) places.push_back(fmt::format("{} more", wrong->size() - most_listed));
  const Index worst = std::ranges::max(
      *wrong, {}, [&](Index i) { return modulus(evidence.actual[i] - evidence.expected[i]); });
  return {{.detail =
               fmt::format("{{B}} differs from {{A}} only at {}, where it is {} against {}{}.",
                           listed(places), format_complex(evidence.actual[worst], 7),
                           format_complex(evidence.expected[worst], 7), wrong->size() > 1 ? " at worst" : ""),
           .undo = without([elements = *wrong](Index i) { return std::ranges::binary_search(elements, i); }),
           // The rest must be well within its limit, or these are merely the tail of a wider error.
           .limits = Limits{limits.members,
                            [&] {
                              std::vector<Limit> each = limits.each;
                              for (Limit& limit : each) limit.element *= 0.5;
                              return each;
                            }()},
           .region = region_of(*wrong, evidence.shape())}};
}

}  // namespace fftscope::causes
