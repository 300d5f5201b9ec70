#include "core/diagnosis/unexplained.hpp"

#include <fmt/format.h>

namespace fftscope {

std::optional<Cause> non_finite_cause(const Evidence& evidence) {
  if (evidence.expected_size.non_finite + evidence.actual_size.non_finite == 0 || !evidence.same_shape())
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
  return Cause{
      "non-finite",
      evidence.sentence(fmt::format("{} NaN or Inf in {} of {}, first at {}.", subject, places.size(),
                                    counted(evidence.expected.size(), "element"),
                                    format_position(unravel(places.front(), evidence.shape())))),
      "Look for overflow (float16 ends at 65504), a division by zero, or memory that was never initialised.",
      {},
      region_of(places, evidence.shape())};
}

Cause unknown_cause(const Evidence& evidence) {
  Cause cause{
      "unknown", "The two really differ, and no known fault explains how.",
      evidence.has_reference()
          ? "Dump each stage of that program and compare the folders, to find the first step that goes wrong."
          : "Check that both had the same input and kernel; give them with --input to learn which side is "
            "wrong."};
  if (!evidence.same_shape()) {
    cause.detail = evidence.sentence(
        fmt::format("{{A}} is {} and {{B}} is {}, and no known fault turns one into the other.",
                    format_shape(evidence.shape()), format_shape(evidence.actual.shape())));
    cause.advice = "Check the sizes, the padding and the boundary mode on both sides.";
  } else if (evidence.has_reference() && evidence.diffuse && evidence.excess < 100) {
    cause.detail = evidence.sentence(
        "{B} is nearly right, with an error that is spread evenly but larger than a careful FFT leaves.");
    cause.advice =
        "Suspect inexact sines and cosines, as from fast-math or from an old library at a large prime "
        "factor, or an input that differs in its last digits.";
  } else if (const auto wrong = evidence.wrong_elements(evidence.strict, evidence.expected.size() / 2);
             wrong && !wrong->empty()) {
    const Region region = region_of(*wrong, evidence.shape());
    Shape extent = region.last;
    for (std::size_t axis = 0; axis < extent.size(); ++axis) extent[axis] += 1 - region.first[axis];
    if (2 * element_count(extent) <= evidence.expected.size()) {
      cause.detail += fmt::format(" All {} wrong elements lie in {}.", wrong->size(),
                                  format_region(region, evidence.shape()));
      cause.region = region;
    }
  }
  return cause;
}

}  // namespace fftscope
