#include <fmt/format.h>

#include "core/diagnosis/neighbours.hpp"
#include "core/diagnosis/scale_factors.hpp"
#include "core/diagnosis/spectra.hpp"

/// One side is the other times a factor that changes slowly from bin to bin. Any two arrays have a ratio, so
/// the proof is that each bin's factor follows from those of its neighbours, though the bin itself does not.
namespace fftscope::causes {
namespace {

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
