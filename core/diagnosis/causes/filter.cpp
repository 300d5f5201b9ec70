#include <fmt/format.h>

#include "core/diagnosis/spectra.hpp"

/// One side is the other times a factor that changes slowly from bin to bin. Any two arrays have a ratio, so
/// the proof is that each bin's factor follows from those of its neighbours, though the bin itself does not.
namespace fftscope::causes {
namespace {

/// To four digits, without an imaginary part that those do not reach.
std::string factor_text(Complex factor) {
  return std::abs(factor.imag()) < 1e-5 * modulus(factor) ? format_number(factor.real(), 4)
                                                          : format_complex(factor, 4);
}

/// Predicts an element of a smooth or stepped function from the elements round it.
class Neighbours {
 public:
  explicit Neighbours(const Shape& shape) : shape_(shape), strides_(strides_of(shape)) {}

  /// Of the predictions along each axis, the one that is nearest to the function's own value.
  template <class Function>
  [[nodiscard]] Complex prediction(Index i, const Function& value_at) const {
    const Complex own = value_at(i);
    Complex best = 1;
    const auto consider = [&](Complex value) {
      if (modulus(value - own) < modulus(best - own)) best = value;
    };
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      if (shape_[axis] < shortest_axis) continue;
      const Index position = i / strides_[axis] % shape_[axis];
      const auto at = [&](Index distance) {
        return value_at(i + (wrapped(position + distance, shape_[axis]) - position) * strides_[axis]);
      };
      const std::array before{at(-1), at(-2), at(-3)};
      const std::array after{at(1), at(2), at(3)};
      consider((15.0 * (before[0] + after[0]) - 6.0 * (before[1] + after[1]) + before[2] + after[2]) / 20.0);
      for (const auto& side : {before, after}) {
        consider(side[0]);
        consider(3.0 * (side[0] - side[1]) + side[2]);
      }
    }
    return best;
  }

 private:
  static constexpr Index shortest_axis = 8;

  Shape shape_;
  Shape strides_;
};

std::optional<Hypothesis> filtered(const Evidence& evidence, const Spectra& spectra) {
  constexpr double most_left = 1e-2;
  constexpr double rough = 0.02;
  const Neighbours neighbours(evidence.shape());
  const auto factor = [&](Index i) {
    return neighbours.prediction(i, [&](Index j) { return spectra.actual[j] / spectra.expected[j]; });
  };
  const Array difference = Array::generate(
      evidence.shape(), float64, [&](Index i) { return modulus(spectra.actual[i] - spectra.expected[i]); });

  double total = 0;
  double left = 0;
  double roughness = 0;
  double largest = 0;
  Index witnesses = 0;
  const std::vector<Index> places = landmarks_of(difference, 256);
  for (const Index i : places) {
    const double size = difference[i].real();
    if (size < most_left * difference[places.front()].real()) break;
    const auto size_at = [&](Index j) {
      return Complex(modulus(spectra.expected[j]) / modulus(spectra.expected[i])) + 2.0;
    };
    ++witnesses;
    total += size;
    left += modulus(spectra.actual[i] - factor(i) * spectra.expected[i]);
    roughness += modulus(neighbours.prediction(i, size_at) - size_at(i));
    largest = std::max(largest, modulus(factor(i) - 1.0));
  }
  const bool may_be_sums =
      !evidence.bounds_are_certain() && largest <= long_sum_error(difference.size(), evidence.format);
  if (witnesses < 6 || !(left < most_left * total) || !(roughness > rough * witnesses) || may_be_sums)
    return std::nullopt;

  ArrayMetadata metadata{.domain = Domain::frequency, .transformed = spectra.grid.axes()};
  const Array multiplier =
      Array::generate(evidence.shape(), complex128, factor)
          .with_metadata(spectra.were_transformed ? metadata : evidence.expected.metadata());
  const Index worst = places.front();
  Hypothesis found = spectra.remade(
      evidence,
      fmt::format("{} times a factor that changes slowly or in steps from one {} to the next. Where that "
                  "matters most, at {}, it is {}.",
                  spectra.were_transformed ? "The spectrum of {B} is that of {A}" : "{B} is {A}",
                  spectra.were_transformed ? "bin" : "element",
                  format_position(unravel(worst, evidence.shape())), factor_text(multiplier[worst])),
      [&](Index i) { return multiplier[i] * spectra.expected[i]; });
  found.multiplier = multiplier;
  return found;
}

}  // namespace

Hypotheses smooth_multiplier(const Evidence& evidence) {
  // A constant of the multiplier that only one program has rounded leaves as much, if a phase magnifies it.
  if (!evidence.bounds_are_certain() && evidence.format.bits >= float32_format.bits &&
      evidence.relative_error < 0x1p13 * evidence.format.unit_roundoff())
    return {};
  Hypotheses found;
  std::vector<Spectra> readings = as_spectra(evidence);
  // The factor does not depend on where the zero bin is taken to be.
  if (readings.size() > 1) readings.erase(readings.begin() + 1, readings.end());
  if (auto transformed = transformed_sides(evidence)) readings.push_back(std::move(*transformed));
  for (const Spectra& spectra : readings) {
    if (auto hypothesis = filtered(evidence, spectra)) found.push_back(std::move(*hypothesis));
  }
  return found;
}

}  // namespace fftscope::causes
