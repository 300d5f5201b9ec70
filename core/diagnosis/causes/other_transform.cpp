#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"
#include "core/diagnosis/result_screen.hpp"
#include "core/run/readings.hpp"
#include "core/transform/exact_transform.hpp"
#include "core/transform/kept.hpp"

/// The two sides are correct transforms of one input, whose descriptions differ in one part.
namespace fftscope::causes {
namespace {

using enum TransformKind;

/// Each costs two whole transforms.
constexpr std::size_t most_remade = 3;

/// One part in which two descriptions can differ.
struct Part {
  bool (*differs)(const TransformSpec& expected, const TransformSpec& actual);
  std::string (*describe)(const TransformSpec& expected, const TransformSpec& actual);
  /// The kinds to try where the input is unknown.
  std::vector<TransformKind> kinds;
};

bool is_halved(const TransformSpec& spec) { return spec.kind == r2c || spec.kind == c2r; }

bool same_axes(const TransformSpec& a, const TransformSpec& b) {
  return std::ranges::is_permutation(a.axes, b.axes) &&
         (!is_halved(a) || !is_halved(b) || a.axes.back() == b.axes.back());
}

/// A half spectrum and a whole one count as the same.
bool same_otherwise(const TransformSpec& a, const TransformSpec& b) {
  const auto whole = [](TransformKind kind) { return kind == r2c ? c2c : kind; };
  return whole(a.kind) == whole(b.kind) &&
         std::tie(a.direction, a.input_shift, a.output_shift, a.keep, a.packing) ==
             std::tie(b.direction, b.input_shift, b.output_shift, b.keep, b.packing);
}

bool same_scaling(const TransformSpec& a, const TransformSpec& b) {
  return a.scale() == TransformSpec{a.kind, a.direction, a.axes, a.lengths, b.norm}.scale() &&
         a.orthogonalize == b.orthogonalize;
}

void add_remade(const Evidence& evidence, const std::string& detail, const Array& input,
                const TransformSpec& spec, Hypotheses& found) {
  throw_if_stopped(evidence.stop);
  const Width width = evidence.format.bits > float32_format.bits ? Width::long_double : Width::f64;
  Array remade = kept_result(exact_transform(input, spec, width), spec);
  // Its batch members are not those of the expected array.
  Evidence own = evidence;
  own.axes = spec.axes;
  own.bounds.reset();
  found.push_back(remade_as(own, detail, remade));
}

Hypotheses from_the_input(const Evidence& evidence, const Part& part) {
  const TransformSpec& expected = *evidence.problem->transform;
  ElementProbe probe(evidence.problem->operands.input);
  const ResultScreen screen(evidence.actual, evidence.format, evidence.tolerance + evidence.leeway);
  std::vector<std::pair<ResultScreen::Likeness, TransformSpec>> alike;
  const Experiment nothing_stated{.operation = Operation::unknown};
  for (const auto& [spec, complexity] : readings_of(nothing_stated, probe.input(), evidence.actual)) {
    if (!same_otherwise(expected, spec) || !part.differs(expected, spec)) continue;
    const auto likeness = screen.likeness(probe, spec);
    if (likeness != ResultScreen::Likeness::none) alike.emplace_back(likeness, spec);
  }
  std::ranges::stable_sort(alike, std::greater(), [](const auto& entry) { return entry.first; });
  Hypotheses found;
  for (const auto& [likeness, spec] : std::span(alike).first(std::min(most_remade, alike.size())))
    add_remade(evidence, part.describe(expected, spec), probe.input(), spec, found);
  return found;
}

/// The transforms of these kinds that can give an array of this shape and type.
std::vector<TransformSpec> possible_origins(const Array& result, const std::vector<TransformKind>& kinds) {
  std::vector<TransformSpec> specs;
  const auto add = [&](TransformSpec spec) {
    for (const Norm norm : {Norm::backward, Norm::ortho, Norm::forward}) {
      spec.norm = norm;
      for (const Orthogonalize way : ways_to_orthogonalize(spec.kind, norm)) {
        if (norm == Norm::ortho || way == Orthogonalize::no) specs.emplace_back(spec).orthogonalize = way;
      }
    }
  };
  for (const TransformKind kind : kinds) {
    if (result.is_complex() != (kind == c2c || kind == r2c)) continue;
    for (Axes axes : plausible_axes(result.shape())) {
      for (std::size_t turn = 0; turn < (kind == r2c || kind == c2r ? axes.size() : 1); ++turn) {
        TransformSpec spec{kind, kind == c2r ? Direction::inverse : Direction::forward, axes,
                           lengths_along(result.shape(), axes)};
        if (kind == r2c) spec.lengths.back() = apparent_real_length_along(result, axes).value_or(0);
        if (spec.lengths.back() > 0) add(spec);
        spec.direction = Direction::inverse;
        if (kind == c2c) add(spec);
        std::rotate(axes.begin(), axes.end() - 1, axes.end());
      }
    }
  }
  return specs;
}

/// The factor between the inputs that the two sides lead back to, if it is the same at several places.
std::optional<Complex> ratio_of_inputs(ElementProbe& expected, const TransformSpec& expected_inverse,
                                       ElementProbe& actual, const TransformSpec& actual_inverse,
                                       double tolerance) {
  const Shape first = expected_inverse.transformed_shape(expected.input().shape());
  const Shape second = actual_inverse.transformed_shape(actual.input().shape());
  if (first != second && !same_axes(expected_inverse, actual_inverse)) return std::nullopt;
  for (const int axis : other_axes(static_cast<int>(first.size()), expected_inverse.axes)) {
    if (first[axis] != second[axis]) return std::nullopt;
  }
  std::optional<Complex> ratio;
  // Away from the edges, where a window or padding leaves zeros.
  for (const double share : {0.23, 0.41, 0.13}) {
    Shape position(first.size());
    for (std::size_t axis = 0; axis < first.size(); ++axis)
      position[axis] = static_cast<Index>(share * static_cast<double>(std::min(first[axis], second[axis])));
    const Complex here =
        actual.transformed_at(actual_inverse, position) / expected.transformed_at(expected_inverse, position);
    if (!(modulus(here - ratio.value_or(here)) <= tolerance * modulus(here))) return std::nullopt;
    ratio = here;
  }
  return ratio;
}

/// Without the input, the two must lead back to one.
Hypotheses from_a_common_input(const Evidence& evidence, const Part& part) {
  struct Match {
    double misfit;
    TransformSpec expected;
    TransformSpec actual;
  };
  if (evidence.actual.rank() != evidence.expected.rank() || evidence.keep != Keep::complex) return {};
  const std::vector<TransformSpec> actual_origins = possible_origins(evidence.actual, part.kinds);
  const double tolerance = std::min(0.2, 1e4 * std::max(evidence.format.unit_roundoff(), 1e-6));
  ElementProbe of_expected(evidence.expected);
  ElementProbe of_actual(evidence.actual);
  std::vector<Match> matches;
  for (const TransformSpec& expected : possible_origins(evidence.expected, part.kinds)) {
    throw_if_stopped(evidence.stop);
    for (const TransformSpec& actual : actual_origins) {
      if (!same_otherwise(expected, actual) || !part.differs(expected, actual)) continue;
      if (const auto ratio =
              ratio_of_inputs(of_expected, expected.inverse(), of_actual, actual.inverse(), tolerance))
        matches.push_back({modulus(*ratio - 1.0) < tolerance ? 0.0 : 1.0, expected, actual});
    }
  }
  std::ranges::stable_sort(matches, {}, &Match::misfit);
  Hypotheses found;
  for (const Match& match : std::span(matches).first(std::min(most_remade, matches.size()))) {
    add_remade(evidence, part.describe(match.expected, match.actual),
               exact_transform(evidence.expected, match.expected.inverse()), match.actual, found);
  }
  return found;
}

Hypotheses differing_in(const Evidence& evidence, const Part& part) {
  if (evidence.stage != Stage::output || (evidence.problem && !evidence.problem->transform)) return {};
  return evidence.problem ? from_the_input(evidence, part) : from_a_common_input(evidence, part);
}

std::string axes_of(const TransformSpec& spec, const TransformSpec& other) {
  Axes axes = spec.axes;
  std::ranges::sort(axes);
  const bool only_halving_differs = std::ranges::is_permutation(spec.axes, other.axes);
  return format_axes(axes) +
         (only_halving_differs ? fmt::format(" with axis {} halved", spec.axes.back()) : "");
}

/// Two DCT conventions differ little, so unrelated arrays need no test.
bool are_correlated(const Evidence& evidence) {
  Complex product;
  double expected_square = 0;
  double actual_square = 0;
  for (const Index i : evidence.sample) {
    const Complex expected = evidence.expected[i] / evidence.expected_size.peak;
    const Complex actual = evidence.actual[i] / evidence.actual_size.peak;
    product += expected * std::conj(actual);
    expected_square += std::norm(expected);
    actual_square += std::norm(actual);
  }
  return std::norm(product) > 0.25 * expected_square * actual_square;
}

}  // namespace

Hypotheses other_axes_transformed(const Evidence& evidence) {
  using Spec = const TransformSpec&;
  const auto differs = [](Spec a, Spec b) { return !same_axes(a, b) && same_scaling(a, b); };
  const auto describe = [](Spec expected, Spec actual) {
    return fmt::format("{{B}} is transformed along {}, and {{A}} along {}.", axes_of(actual, expected),
                       axes_of(expected, actual));
  };
  return differing_in(evidence, {differs, describe, {c2c, r2c, c2r, dct2}});
}

Hypotheses other_length(const Evidence& evidence) {
  using Spec = const TransformSpec&;
  const auto differs = [](Spec a, Spec b) {
    return a.axes == b.axes && a.lengths != b.lengths && same_scaling(a, b);
  };
  const auto describe = [](Spec expected, Spec actual) {
    return fmt::format(
        "{{B}} is a transform of length {}, and {{A}} of length {}: the input was cut or padded "
        "with zeros differently.",
        format_shape(actual.lengths), format_shape(expected.lengths));
  };
  return differing_in(evidence, {differs, describe, {c2c, r2c, c2r, dct2}});
}

Hypotheses other_dct_weights(const Evidence& evidence) {
  using Spec = const TransformSpec&;
  const auto differs = [](Spec a, Spec b) {
    return a.kind == b.kind && same_axes(a, b) && a.orthogonalize != b.orthogonalize;
  };
  const auto describe = [](Spec expected, Spec actual) {
    const auto weighting = [](Spec spec) -> std::string {
      const bool first = spec.input_weights().first != 1 || spec.output_weights().first != 1;
      const bool last = spec.input_weights().last != 1 || spec.output_weights().last != 1;
      if (!first && !last) return "weights all terms alike";
      return fmt::format("weights the {} term by √2",
                         first && last ? "first and the last" : (first ? "first" : "last"));
    };
    return fmt::format("Both are one {} along {}, but {{B}} {} and {{A}} {}.",
                       actual.kind <= dct4 ? "DCT" : "DST", format_axes(actual.axes), weighting(actual),
                       weighting(expected));
  };
  if (!evidence.same_shape() || !are_correlated(evidence)) return {};
  return differing_in(evidence, {differs, describe, {dct2, dct3, dct1, dst2, dst3}});
}

Hypotheses cut_or_padded(const Evidence& evidence) {
  const Shape& shape = evidence.shape();
  const Shape& other = evidence.actual.shape();
  Hypotheses found;
  if (other.size() != shape.size() || other == shape) return found;
  // At the start, or in the middle with an odd element on either side.
  for (const Index rounding : {-1, 0, 1}) {
    const auto source = [=, strides = strides_of(other)](Index i) {
      Index flat = 0;
      for (std::size_t axis = shape.size(); axis-- > 0; i /= shape[axis]) {
        const Index extra = other[axis] - shape[axis];
        const Index position =
            i % shape[axis] + (rounding < 0 ? 0 : (extra + (extra < 0 ? -rounding : rounding)) / 2);
        if (position < 0 || position >= other[axis]) return Index{-1};
        flat += position * strides[axis];
      }
      return flat;
    };
    found.push_back(
        {.detail = fmt::format("{{B}} is {} and {{A}} is {}, and they agree where they overlap, {}.",
                               format_shape(other), format_shape(shape),
                               rounding < 0 ? "from index 0 on" : "about their middles"),
         .undo = found_at(source),
         .advice = "Check the sizes and the batch count in both programs. A linear convolution has N+K-1 "
                   "values, of which the modes same and valid keep only the middle."});
  }
  return found;
}

}  // namespace fftscope::causes
