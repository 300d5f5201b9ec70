#include <fmt/ranges.h>

#include "core/array/spectrum.hpp"
#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"

namespace fftscope::causes {
namespace {

/// The phase, in turns, that the ratio of the two sides gains with each step along an axis. Longer and
/// longer steps refine it. None crosses the middle, where a spectrum's frequency jumps.
double phase_slope(const Evidence& evidence, int axis) {
  const Index n = evidence.shape()[axis];
  const Index stride = strides_of(evidence.shape())[axis];
  const auto ratio = [&](Index i) {
    const Complex product = evidence.actual[i] / evidence.actual_size.peak *
                            std::conj(evidence.expected[i] / evidence.expected_size.peak);
    return is_finite(product) ? product : 0;
  };
  double slope = 0;
  double best_weight = 0;
  for (Index lag = 1; lag < n; lag *= 2) {
    Complex sum;
    for (const Index i : evidence.sample) {
      const Index position = i / stride % n;
      for (const Index from : {position, position - lag}) {
        if (from < 0 || from + lag >= n || (n > 2 && (from < (n + 1) / 2) != (from + lag < (n + 1) / 2)))
          continue;
        const Index first = i + (from - position) * stride;
        sum += ratio(first + lag * stride) * std::conj(ratio(first));
      }
    }
    const double weight = modulus(sum) * lag * lag;
    if (weight <= best_weight) continue;
    best_weight = weight;
    slope += std::arg(sum * std::polar(1.0, -full_turn * slope * lag)) / full_turn / lag;
  }
  return slope;
}

enum class Counting { signed_from_zero, from_zero, from_middle };

Hypothesis ramp(const Shape& shape, const Shape& lengths, const std::vector<double>& slopes,
                Counting counting) {
  std::vector<std::string> shifts;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    shifts.push_back(format_number(std::round(-slopes[axis] * lengths[axis] * 1e4) / 1e4, 8));
  const auto undo = [=](Complex value, Index i) {
    double turns = 0;
    for (std::size_t axis = shape.size(); axis-- > 0; i /= shape[axis]) {
      Index k = i % shape[axis];
      if (counting == Counting::signed_from_zero && lengths[axis] == shape[axis])
        k = signed_frequency(k, shape[axis]);
      if (counting == Counting::from_middle) k -= shape[axis] / 2;
      turns += slopes[axis] * k;
    }
    return value * std::polar(1.0, -full_turn * (turns - std::round(turns)));
  };
  return {fmt::format("{{B}} is {{A}} times a phase ramp, as from a shift of [{}] in the other domain.",
                      fmt::join(shifts, ", ")),
          changed_by(undo)};
}

}  // namespace

Hypotheses fitted_phase_ramp(const Evidence& evidence) {
  if (!evidence.same_shape() || evidence.expected_size.peak == 0 || evidence.actual_size.peak == 0) return {};
  const Shape& shape = evidence.shape();
  std::vector<double> slopes;
  for (const int axis : all_axes(evidence.expected.rank())) slopes.push_back(phase_slope(evidence, axis));

  std::vector<Shape> choices{shape};
  for (const int axis : all_axes(evidence.expected.rank())) {
    for (const Axes& axes : evidence.axes_halved_at(axis)) {
      for (const Index length : real_lengths(evidence, axes)) {
        Shape lengths = shape;
        lengths[axis] = length;
        if (std::ranges::count(choices, lengths) == 0) choices.insert(choices.begin(), lengths);
      }
    }
  }
  for (const Index odd : {0, 1})
    choices.emplace_back(shape).back() = std::max<Index>(1, 2 * shape.back() - 2 + odd);

  Hypotheses found;
  // A shift by whole or half samples is the likelier, and is then known exactly.
  for (const bool snaps : {true, false}) {
    for (const Shape& lengths : choices) {
      std::vector<double> tried = slopes;
      bool moves = false;
      for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (snaps) tried[axis] = std::round(2 * slopes[axis] * lengths[axis]) / (2.0 * lengths[axis]);
        moves = moves || std::abs(tried[axis] * lengths[axis]) > 1e-4;
      }
      if (!moves) continue;
      for (const auto counting : {Counting::signed_from_zero, Counting::from_zero, Counting::from_middle})
        found.push_back(ramp(shape, lengths, tried, counting));
    }
  }
  return found;
}

}  // namespace fftscope::causes
