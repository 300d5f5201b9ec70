#include "core/diagnosis/unexplained.hpp"

#include <fmt/format.h>

#include <set>

namespace fftscope {
namespace {

/// Of the wrong elements themselves.
double relative_error_of(const Evidence& evidence, const std::vector<Index>& wrong) {
  double error = 0;
  double size = 0;
  for (std::size_t n = 0; n < wrong.size(); n += 1 + wrong.size() / 4096) {
    error = std::hypot(error, modulus(evidence.actual[wrong[n]] - evidence.expected[wrong[n]]));
    size =
        std::hypot(size, std::max(modulus(evidence.expected[wrong[n]]), modulus(evidence.actual[wrong[n]])));
  }
  return error / size;
}

/// "batch members 3 and 17 of 64", or the same for the positions along one axis, if the wrong elements fill
/// most of at most half of them.
std::string wrong_slices(const Evidence& evidence, const std::vector<Index>& wrong) {
  std::vector<Members> groupings{evidence.strict_bounds.members};
  for (const int axis : all_axes(evidence.expected.rank()))
    groupings.emplace_back(evidence.shape(), other_axes(evidence.expected.rank(), {axis}));
  for (std::size_t n = 0; n < groupings.size(); ++n) {
    const Members& slices = groupings[n];
    std::set<Index> touched;
    for (const Index i : wrong) touched.insert(slices.member_of(i));
    if (2 * std::ssize(touched) > slices.count() ||
        2 * std::ssize(wrong) < std::ssize(touched) * slices.size())
      continue;
    std::vector<std::string> numbers(touched.size());
    std::ranges::transform(touched, numbers.begin(), [](Index slice) { return std::to_string(slice); });
    const bool is_one = touched.size() == 1;
    return n == 0
               ? fmt::format("batch member{} {} (of {})", is_one ? "" : "s", listed(numbers), slices.count())
               : fmt::format("{} {} of axis {}", is_one ? "index" : "indices", listed(numbers), n - 1);
  }
  return {};
}

/// Empty unless the difference is confined to a part of the array.
std::string description_of_wrong_part(const Evidence& evidence, Cause& cause) {
  const auto wrong = evidence.wrong_elements(evidence.strict_bounds, evidence.expected.size() / 2);
  if (!wrong || wrong->empty()) return {};
  const Region region = region_of(*wrong, evidence.shape());
  Shape extent = region.last;
  for (std::size_t axis = 0; axis < extent.size(); ++axis) extent[axis] += 1 - region.first[axis];

  std::string place = wrong_slices(evidence, *wrong);
  if (place.empty() && 2 * element_count(extent) <= evidence.expected.size())
    place = fmt::format("{} of {}", counted(std::ssize(*wrong), "element"),
                        format_region(region, evidence.shape()));
  if (place.empty()) return {};
  cause.region = region;
  cause.advice = "Look at what the programs do differently for this part, and at its input.";
  return fmt::format(
      "{{B}} differs from {{A}} by more than rounding only in {}, by {} the size of the values there.", place,
      format_share(relative_error_of(evidence, *wrong)));
}

/// Says only what was measured, since no cause of it is known.
std::string description_of_whole(const Evidence& evidence) {
  const auto wrong = std::ranges::count_if(
      evidence.sample, [&](Index i) { return evidence.is_wrong(i, evidence.strict_bounds); });
  return fmt::format("{{B}} differs from {{A}} by {} its L2 norm{}. Their norms are {} and {}.",
                     format_share(evidence.relative_error),
                     2 * wrong > std::ssize(evidence.sample) ? ", in most elements" : "",
                     format_number(evidence.actual_size.l2), format_number(evidence.expected_size.l2));
}

}  // namespace

std::optional<Cause> non_finite_cause(const Evidence& evidence) {
  if (evidence.expected_size.non_finite + evidence.actual_size.non_finite == 0 || !evidence.same_shape() ||
      !evidence.sensitive_values().empty())
    return std::nullopt;
  std::vector<Index> places;
  Index in_actual = 0;
  for (Index i = 0; i < evidence.expected.size(); ++i) {
    const bool expected_finite = is_finite(evidence.expected[i]);
    if (expected_finite == is_finite(evidence.actual[i]) || (!expected_finite && evidence.has_reference()))
      continue;
    places.push_back(i);
    in_actual += expected_finite ? 1 : 0;
  }
  if (places.empty()) return std::nullopt;
  std::string_view subject = in_actual > 0 ? "{B} has" : "{A} has";
  if (in_actual > 0 && in_actual < std::ssize(places)) subject = "One side alone has";
  Cause cause =
      cause_of(CauseKind::non_finite,
               evidence.sentence(fmt::format("{} NaN or Inf in {} of {}, first at {}.", subject,
                                             places.size(), counted(evidence.expected.size(), "element"),
                                             format_position(unravel(places.front(), evidence.shape())))));
  cause.region = region_of(places, evidence.shape());
  cause.is_in_expected = (in_actual == 0) != evidence.is_swapped;
  return cause;
}

Cause unknown_cause(const Evidence& evidence) {
  Cause cause = cause_of(CauseKind::unknown, "");
  if (!evidence.same_shape() || evidence.expected.empty()) {
    cause.detail =
        fmt::format("{{A}} has the shape {} and {{B}} has {}, and no known fault turns one into the other.",
                    format_shape(evidence.shape()), format_shape(evidence.actual.shape()));
    cause.advice = "Check the sizes, the padding and the boundary mode in both programs.";
  } else {
    cause.detail = description_of_wrong_part(evidence, cause);
    if (cause.detail.empty()) cause.detail = description_of_whole(evidence);
    if (!cause.region && evidence.bounds_are_certain() && evidence.tolerance == 0 &&
        evidence.relative_error < nearly_exact)
      cause.advice =
          "If this is an approximate method, such as a NUFFT, state its accuracy with --tolerance. If it is "
          "meant to be exact, check that it had the same input to the last digit, and was built without "
          "fast-math.";
  }
  cause.detail = evidence.sentence(cause.detail);
  return cause;
}

}  // namespace fftscope
