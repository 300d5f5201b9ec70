#include "core/view/render/colour_scale.hpp"

#include <algorithm>

namespace fftscope {
namespace {

double quantile(std::vector<float>& values, double fraction) {
  if (values.empty()) return 0;
  const auto nth = values.begin() + std::llround(fraction * (values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

/// Up to `rows` rows of a level, each thinned to about `columns` values.
void add_samples(const Plane& plane, const Plane::Level& level, Index rows, Index columns,
                 std::vector<float>& samples) {
  std::vector<float> line(level.width);
  const Index row_step = divide_up(level.height, rows);
  const Index step = std::max<Index>(1, level.width / columns) | 1;
  for (Index row = row_step / 2; row < level.height; row += row_step) {
    plane.read(level, row, 0, level.width, line.data());
    for (Index column = row % step; column < level.width; column += step) {
      if (std::isfinite(line[column])) samples.push_back(line[column]);
    }
  }
}

}  // namespace

double Ramp::value(double position) const {
  const double level = std::lerp(low, high, position);
  return knee > 0 ? std::copysign(knee * (std::exp2(std::abs(level)) - 1), level) : level;
}

std::vector<float> sample_of(const Plane& plane) {
  std::vector<float> samples;
  const Index rows = std::min<Index>(plane.height(), 61);
  add_samples(plane, plane.levels().front(), rows, 4096 / rows, samples);
  return samples;
}

ColourScale ColourScale::fitted(const std::vector<const Plane*>& planes, ColourMap map, Fit fit) {
  std::vector<float> samples;
  std::vector<float> blocks;
  for (const Plane* plane : planes) {
    const std::vector<float> own = sample_of(*plane);
    samples.insert(samples.end(), own.begin(), own.end());
    // Coarse blocks hold the rare large values that a sample misses.
    const auto coarse = std::ranges::find_if(
        plane->levels(), [](const auto& level) { return level.height * level.width <= 4096; });
    add_samples(*plane, *coarse, coarse->height, coarse->width, blocks);
  }
  const double tail = fit == Fit::bulk && samples.size() > 2000 ? 5e-4 : 0;
  const auto range = [&](double cut) {
    return std::pair(std::min(quantile(samples, cut), quantile(blocks, cut)),
                     std::max(quantile(samples, 1 - cut), quantile(blocks, 1 - cut)));
  };
  ColourScale scale{.map = map};
  std::tie(scale.least, scale.greatest) = range(tail);
  const auto whole = range(0);
  if (scale.greatest - scale.least <= 1e-4 * (whole.second - whole.first))
    std::tie(scale.least, scale.greatest) = whole;
  scale.is_blank = scale.least == 0 && scale.greatest == 0;

  const double peak = scale.is_blank ? 1 : std::max(-scale.least, scale.greatest);
  if (map == ColourMap::diverging) std::tie(scale.least, scale.greatest) = std::pair(-peak, peak);
  if (map == ColourMap::magma) std::tie(scale.least, scale.greatest) = std::pair(0.0, peak);
  // A constant with rounding noise on it should look constant.
  if (scale.greatest - scale.least < 1e-5 * peak)
    std::tie(scale.least, scale.greatest) = std::pair(scale.least - peak / 2, scale.greatest + peak / 2);

  std::erase(samples, 0.0F);
  for (float& value : samples) value = std::abs(value);
  scale.knee = std::clamp(quantile(samples, 0.1), 1e-6 * peak, 0.1 * peak);
  return scale;
}

Ramp ColourScale::ramp(const Contrast& contrast) const {
  if (map == ColourMap::cyclic) return {map, 0, least, greatest};
  if (map == ColourMap::limit) {
    // It is the same in every picture, so that one look tells rounding from a fault.
    Ramp anchored{map, 1e-5};
    anchored.high = anchored.warped(1) / limit_position;
    return anchored;
  }
  Ramp result{map, contrast.logarithmic.value_or(logarithmic) ? knee : 0};
  const double low = result.warped(least);
  const double high = result.warped(greatest);
  result.low = std::lerp(low, high, contrast.low);
  result.high = std::lerp(low, high, std::max(contrast.high, contrast.low + 1e-4));
  if (map == ColourMap::diverging) {
    result.high = (result.high - result.low) / 2;
    result.low = -result.high;
  }
  return result;
}

}  // namespace fftscope
