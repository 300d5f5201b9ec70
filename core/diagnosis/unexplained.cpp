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
  std::vector<Members> groupings{evidence.strict.members};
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

/// False unless the difference is confined to a part of the array.
bool describe_wrong_part(const Evidence& evidence, Cause& cause) {
  const auto wrong = evidence.wrong_elements(evidence.strict, evidence.expected.size() / 2);
  if (!wrong || wrong->empty()) return false;
  const Region region = region_of(*wrong, evidence.shape());
  Shape extent = region.last;
  for (std::size_t axis = 0; axis < extent.size(); ++axis) extent[axis] += 1 - region.first[axis];
  std::string place = wrong_slices(evidence, *wrong);
  if (!place.empty()) {
    cause.advice =
        "Check the batch count, the distance between batch members, and the input of these members.";
  } else if (2 * element_count(extent) <= evidence.expected.size()) {
    place = fmt::format("{} of {}", counted(std::ssize(*wrong), "element"),
                        format_region(region, evidence.shape()));
  } else {
    return false;
  }
  cause.detail = fmt::format("{{B}} differs from {{A}} only in {}, by {} the size of the values there.",
                             place, format_share(relative_error_of(evidence, *wrong)));
  cause.region = region;
  return true;
}

/// What the random part of the sample shows of a difference that is everywhere.
struct Relation {
  /// Between the two sides about their means, from 0 to 1.
  double correlation = 0;
  /// The difference, if it is the same everywhere.
  std::optional<Complex> offset;
};

Relation relation_of(const Evidence& evidence) {
  std::vector<std::pair<Complex, Complex>> pairs;
  Complex expected_mean;
  Complex actual_mean;
  const Index count = std::min<Index>(evidence.expected.size(), 4096);
  for (Index n = 0; n < count; ++n) {
    // A prime step visits every row and column alike.
    const Index i = evidence.expected.size() == count ? n : n * 1'000'003 % evidence.expected.size();
    if (!is_finite(evidence.expected[i]) || !is_finite(evidence.actual[i])) continue;
    pairs.emplace_back(evidence.expected[i] / evidence.expected_size.peak,
                       evidence.actual[i] / evidence.expected_size.peak);
    expected_mean += pairs.back().first / static_cast<double>(count);
    actual_mean += pairs.back().second / static_cast<double>(count);
  }
  Complex product;
  double expected_square = 0;
  double actual_square = 0;
  double error_square = 0;
  for (const auto& [expected, actual] : pairs) {
    product += std::conj(expected - expected_mean) * (actual - actual_mean);
    expected_square += std::norm(expected - expected_mean);
    actual_square += std::norm(actual - actual_mean);
    error_square += std::norm(actual - actual_mean - expected + expected_mean);
  }
  Relation relation{modulus(product) / std::sqrt(expected_square * actual_square)};
  if (count > 3 && std::sqrt(error_square / count) < 0.01 * modulus(actual_mean - expected_mean))
    relation.offset = (actual_mean - expected_mean) * evidence.expected_size.peak;
  return relation;
}

void describe_whole_difference(const Evidence& evidence, Cause& cause) {
  const Relation relation = relation_of(evidence);
  const std::string size = format_share(evidence.relative_error);
  const double by_chance = 4 / std::sqrt(std::min<Index>(evidence.expected.size(), 4096));
  if (relation.offset) {
    cause.detail = fmt::format("{{B}} is {{A}} plus the constant {}.", format_complex(*relation.offset));
    cause.advice =
        "Look for a difference in the zero-frequency bin, such as a mean that only one program removes, or "
        "for a "
        "gain before a logarithm.";
  } else if (relation.correlation < std::min(by_chance, 0.5) && evidence.expected.size() >= 64) {
    cause.detail =
        fmt::format("{{B}} is unrelated to {{A}}: the two are uncorrelated, and their norms are {} and {}.",
                    format_number(evidence.actual_size.l2), format_number(evidence.expected_size.l2));
    cause.advice =
        "Check that the transform ran on the right input and wrote this buffer: a plan that does nothing, as "
        "some do on their second use, leaves older data there.";
  } else if (evidence.has_reference() && !evidence.is_whole_program && evidence.relative_error < 1e-2 &&
             evidence.excess < 1e4) {
    cause.detail = fmt::format(
        "{{B}} is nearly right. Its error is spread over the whole array, and is {} the values in the L2 "
        "norm, "
        "where a careful {} transform leaves about {}.",
        size, evidence.format.name, format_number(2 * evidence.format.unit_roundoff(), 1));
    cause.advice =
        "Suspect inexact twiddle factors, as from fast-math, a short table or a recurrence, or an input that "
        "differs in its last digits.";
  } else {
    cause.detail = fmt::format("{{B}} differs from {{A}} all over the array, by {} its L2 norm.", size);
  }
}

}  // namespace

std::optional<Cause> non_finite_cause(const Evidence& evidence) {
  if (evidence.expected_size.non_finite + evidence.actual_size.non_finite == 0 || !evidence.same_shape() ||
      evidence.amplifier() != Amplifier::none)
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
    if (!describe_wrong_part(evidence, cause)) describe_whole_difference(evidence, cause);
    const bool has_no_lead = cause.advice == CauseKind::unknown.advice;
    if (has_no_lead && !evidence.has_reference() && !evidence.input_was_tried && !evidence.is_whole_program)
      cause.advice =
          "Give the input with --input, and any kernel with --kernel, to learn which side is wrong. If these "
          "are the ends of long iterations, compare folders of dumps instead: in a chaotic problem two "
          "correct runs part too.";
  }
  cause.detail = evidence.sentence(cause.detail);
  return cause;
}

}  // namespace fftscope
