#include "core/diagnosis/result_screen.hpp"

#include <algorithm>

#include "core/array/random.hpp"
#include "core/transform/kept.hpp"
#include "core/verdict/rounding.hpp"

namespace fftscope {

ResultScreen::ResultScreen(Array result, const NumberFormat& format, double inexactness)
    : result_(std::move(result)),
      stored_(stored_format(result_)),
      format_(stored_.has_fixed_step() ? coarser(format, stored_) : format),
      inexactness_(inexactness),
      size_(magnitude_of(result_)),
      places_(landmarks_of(result_, 16)) {
  constexpr std::size_t large_places = 3;
  constexpr std::size_t all_places = 6;
  places_.resize(std::min(places_.size(), large_places));
  for (Index i = 0; std::ssize(places_) < std::min<Index>(all_places, result_.size()); ++i) {
    const auto place = static_cast<Index>(random_bits(1, i) % result_.size());
    if (std::ranges::count(places_, place) == 0) places_.push_back(place);
  }
}

ResultScreen::Pair ResultScreen::pair_at(ElementProbe& probe, const TransformSpec& spec, Index flat) const {
  Shape position = unravel(flat, spec.result_shape(probe.input().shape()));
  const auto bin_at = [&](Index bin) {
    position[spec.axes.back()] = bin;
    return probe.transformed_at(spec, position);
  };
  const Index place = position[spec.axes.back()];
  const Complex found = result_[flat];
  if (spec.keep == Keep::power) return {modulus(bin_at(place)), std::sqrt(found)};
  if (spec.keep == Keep::phase)
    return {bin_at(place), modulus(bin_at(place)) * std::exp(found * Complex(0, 1))};
  return {result_element(spec, place, std::cref(bin_at)), found};
}

double ResultScreen::tolerance(ElementProbe& probe, const TransformSpec& spec) const {
  constexpr double leniency = 4;
  Magnitude size = size_;
  double saving = stored_.half_step(size.peak);
  if (spec.keep == Keep::power) {
    size.l2 = size.peak = std::sqrt(size.peak);
    saving = stored_.kind == NumberFormat::Kind::printed ? std::sqrt(saving) : 0;
  } else if (spec.keep == Keep::phase || spec.keep == Keep::real) {
    // These do not show how large the transform is, which Parseval's theorem bounds.
    size.l2 = size.peak = probe.input_size().l2 * std::sqrt(element_count(spec.lengths)) * spec.scale();
    if (spec.keep == Keep::phase) saving *= size.peak;
  }
  const ErrorBound limit = RoundingModel(format_, spec.periods()).between_dumps(size);
  return leniency * (limit.element * limit.dominant_gain + saving + inexactness_ * size.peak);
}

bool ResultScreen::fits(ElementProbe& probe, const TransformSpec& spec) const {
  if (size_.non_finite > 0 || (size_.peak == 0 && probe.input_size().peak > 0)) return false;
  const double allowed = tolerance(probe, spec);
  return std::ranges::all_of(places_, [&](Index place) {
    const Pair pair = pair_at(probe, spec, place);
    return modulus(pair.found - pair.exact) <= allowed;
  });
}

ResultScreen::Likeness ResultScreen::likeness(ElementProbe& probe, const TransformSpec& spec) const {
  constexpr Index fewest_agreeing = 3;
  constexpr Index significant_size = 4;
  const double allowed = tolerance(probe, spec);
  std::vector<Pair> pairs;
  const auto agreeing_under = [&](Complex factor) {
    return std::ranges::count_if(pairs, [&](const Pair& pair) {
      return modulus(pair.found - factor * pair.exact) <= allowed &&
             modulus(pair.found) > significant_size * allowed;
    });
  };
  Index most = 0;
  for (const Index place : places_) {
    pairs.push_back(pair_at(probe, spec, place));
    for (const Pair& pair : pairs) most = std::max(most, agreeing_under(pair.found / pair.exact));
    // Each further element costs a pass over the input.
    if (std::ssize(pairs) - most > 2) break;
  }
  if (agreeing_under(1) >= fewest_agreeing) return Likeness::in_most_elements;
  return most >= fewest_agreeing ? Likeness::up_to_a_factor : Likeness::none;
}

}  // namespace fftscope
