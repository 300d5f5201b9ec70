#include <fmt/format.h>

#include <utility>

#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"

namespace fftscope::causes {
namespace {

/// What a buffer may hold where nothing was written.
struct Leftover {
  std::string description;
  std::function<bool(Index)> is_at;
  bool is_zero = false;
};

std::vector<Leftover> leftovers(const Evidence& evidence) {
  const Array actual = evidence.actual;
  const Index worst = evidence.worst;
  const auto wrong = std::ranges::find_if(
      evidence.sample, [&](Index i) { return evidence.is_wrong(i, evidence.expected_bounds); });
  const Complex constant = wrong != evidence.sample.end() ? actual[*wrong] : 0;
  std::vector<Leftover> found{{constant == 0.0 ? "zero" : "the constant " + format_complex(constant, 6),
                               [=](Index i) { return actual[i] == constant; }, constant == 0.0}};
  if (!evidence.problem || !is_finite(actual[worst])) return found;

  const Array input = evidence.problem->presented(Stage::input, evidence.problem->input);
  const auto add_input = [&](const Array& values, Index pitch) {
    const Index width = actual.shape().back();
    const Index own_width = values.shape().back();
    found.push_back({"still the input", [=](Index i) {
                       const Index source = pitch == 0 ? i : i / width * own_width + i % width;
                       if (pitch != 0 && i % width >= own_width) return true;
                       return source < values.size() && element_cast<std::complex<float>>(actual[i]) ==
                                                            element_cast<std::complex<float>>(values[source]);
                     }});
  };
  if (input.shape() == actual.shape()) add_input(input, 0);
  // In place, a half spectrum lies over the real input, two values to a bin.
  if (!input.is_complex() && actual.is_complex() && input.shape() != actual.shape() &&
      input.shape().back() > 1) {
    Shape shape = input.shape();
    const Index n = std::exchange(shape.back(), shape.back() / 2);
    const auto pair_at = [&](Index i) {
      const Index first = i / shape.back() * n + i % shape.back() * 2;
      return Complex(input[first].real(), input[first + 1].real());
    };
    if (actual.size() / actual.shape().back() == input.size() / n)
      add_input(Array::generate(shape, complex128, pair_at), n);
  }
  return found;
}

/// A correct program that clamps or thresholds leaves a constant too, beside values that are close to it.
bool may_be_clamped(const Evidence& evidence, const Leftover& leftover) {
  constexpr double clear_excess = 16;
  if (evidence.bounds_are_certain()) return false;
  const Index worst = evidence.worst;
  const bool is_close =
      modulus(evidence.actual[worst] - evidence.expected[worst]) < 0.05 * modulus(evidence.expected[worst]);
  return is_close ||
         (leftover.is_zero ? evidence.excess < clear_excess : evidence.may_be_magnified_rounding()) ||
         (leftover.is_zero && !evidence.sensitive_values().empty());
}

/// A missing GPU or a short copy leaves the end of the array.
std::string share_remark(const std::vector<Index>& wrong, const Leftover& leftover, Index size) {
  Index first = wrong.front();
  Index end = wrong.back() + 1;
  for (Index i = first; i < end; ++i) {
    if (!leftover.is_at(i)) return "";
  }
  while (first > 0 && leftover.is_at(first - 1)) --first;
  while (end < size && leftover.is_at(end)) ++end;
  const Index length = end - first;
  if (size % length != 0 || first % length != 0 || size / length > 16) return "";
  return fmt::format(", which is part {} of {} equal parts", first / length + 1, size / length);
}

}  // namespace

Hypotheses never_written(const Evidence& evidence) {
  if (!evidence.same_shape()) return {};
  // One constant against another is a matter of scale, and against two that alternate, of a Nyquist bin.
  const bool expected_constant = std::ranges::any_of(strides_of(evidence.shape()), [&](Index step) {
    return std::ranges::all_of(evidence.sample, [&](Index i) {
      return modulus(evidence.expected[i] - evidence.expected[i / step % 2 * step]) <=
             2 * evidence.expected_bounds.of(i).element;
    });
  });
  for (const Leftover& leftover : leftovers(evidence)) {
    if ((expected_constant && evidence.actual_size.peak > 0) ||
        !std::ranges::all_of(evidence.sample, leftover.is_at))
      continue;
    // Where the other side holds much of the same constant, it is the result and no leftover.
    const auto agrees = [&](Index place) { return !evidence.is_wrong(place, evidence.expected_bounds); };
    if (!leftover.is_zero && !evidence.has_reference() &&
        4 * std::ranges::count_if(evidence.sample, agrees) > std::ssize(evidence.sample))
      continue;
    Index i = 0;
    while (i < evidence.actual.size() && leftover.is_at(i)) ++i;
    if (i < evidence.actual.size() || (leftover.is_zero && !evidence.sensitive_values().empty())) continue;
    Region whole = region_of({0, evidence.expected.size() - 1}, evidence.shape());
    whole.points.clear();
    Hypothesis found{.detail = fmt::format("{{B}} is {} throughout.", leftover.description),
                     .undo = without([](Index /*i*/) { return true; }),
                     .region = whole,
                     .has_own_evidence = true};
    if (leftover.is_zero) {
      found.advice =
          "Either its input was zero or nothing was written to it. Fill the input after planning, since "
          "FFTW_MEASURE overwrites the arrays, and check the status of every call and copy.";
    }
    return {found};
  }
  return {};
}

Hypotheses constant_transformed(const Evidence& evidence) {
  const Members& members = evidence.expected_bounds.members;
  if (!evidence.same_shape() || !evidence.actual.is_complex() || members.size() < 8 ||
      (evidence.problem && !evidence.problem->transform) || !evidence.is_wrong(0, evidence.expected_bounds))
    return {};
  const auto is_zero_bin = [&](Index i) {
    return members.ungrouped_index(members.member_of(i) * members.size()) == i;
  };
  const auto is_clear = [&](Index i) {
    return is_zero_bin(i) ||
           modulus(evidence.actual[i]) <= evidence.format.unit_roundoff() * 64 * modulus(evidence.actual[0]);
  };
  const auto is_missing = [&](Index i) {
    return !is_zero_bin(i) && evidence.is_wrong(i, evidence.expected_bounds);
  };
  if (!std::ranges::all_of(evidence.sample, is_clear) ||
      std::ranges::count_if(evidence.sample, is_missing) < 4)
    return {};
  Evidence own = evidence;
  own.bounds.reset();
  Hypothesis found = remade_as(own, "{B} is zero but for its zero bin, so it is the transform of a constant.",
                               Array::generate(evidence.shape(), complex128, [&](Index i) {
                                 return is_zero_bin(i) ? evidence.actual[0] : 0;
                               }));
  found.advice = "Check which buffer the plan reads: this one still held what it was first filled with.";
  return {found};
}

Hypotheses written_in_part(const Evidence& evidence) {
  constexpr Index fewest = 3;
  if (!evidence.same_shape()) return {};
  const Shape strides = strides_of(evidence.shape());
  for (const Leftover& leftover : leftovers(evidence)) {
    const auto is_explained = [&](Index i) {
      return leftover.is_at(i) || !evidence.is_wrong(i, evidence.expected_bounds);
    };
    if (!std::ranges::all_of(evidence.sample, is_explained)) continue;
    const auto wrong = *evidence.wrong_elements(evidence.expected_bounds, evidence.expected.size());
    const auto in_region = [&](Index i) {
      return leftover.is_at(i) && std::ranges::any_of(strides, [&](Index step) {
               return (i >= step && leftover.is_at(i - step)) ||
                      (i + step < evidence.expected.size() && leftover.is_at(i + step));
             });
    };
    if (std::ssize(wrong) < fewest || std::ssize(wrong) == evidence.expected.size() ||
        !std::ranges::all_of(wrong, in_region) || may_be_clamped(evidence, leftover))
      continue;

    std::vector<Index> unwritten;
    for (Index i = 0; i < evidence.expected.size(); ++i) {
      if (in_region(i) && evidence.actual[i] != evidence.expected[i]) unwritten.push_back(i);
    }
    Region region = region_of(unwritten, evidence.shape());
    region.points.clear();
    return {{.detail = fmt::format("{{B}} is {} in {} of {}{}, where {{A}} is not.", leftover.description,
                                   counted(std::ssize(unwritten), "element"),
                                   format_region(region, evidence.shape()),
                                   share_remark(unwritten, leftover, evidence.expected.size())),
             .undo = without(leftover.is_at),
             .region = region,
             .has_own_evidence = true}};
  }
  return {};
}

}  // namespace fftscope::causes
