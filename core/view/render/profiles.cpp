#include "core/view/render/profiles.hpp"

#include <algorithm>

namespace fftscope {
namespace {

constexpr Index most_points = 2048;

std::vector<float> row_of(const Plane& plane, Index row, Index first, Index count) {
  std::vector<float> values(count);
  plane.read(plane.levels().front(), row, first, count, values.data());
  return values;
}

Curve thinned(const std::vector<float>& values) {
  Curve curve;
  const Index step = divide_up(std::ssize(values), most_points);
  for (auto first = values.begin(); first != values.end();) {
    const auto last = first + std::min(step, values.end() - first);
    const auto extreme =
        std::ranges::max_element(first, last, {}, [](float value) { return std::abs(value); });
    curve.x.push_back(static_cast<double>(extreme - values.begin()));
    curve.y.push_back(*extreme);
    first = last;
  }
  return curve;
}

}  // namespace

Curve row_profile(const Plane& plane, Index row) {
  return thinned(row_of(plane, std::min(row, plane.height() - 1), 0, plane.width()));
}

Curve column_profile(const Plane& plane, Index column) {
  std::vector<float> values(plane.height());
  for (Index row = 0; row < plane.height(); ++row)
    values[row] = plane.at(row, std::min(column, plane.width() - 1));
  return thinned(values);
}

Curve radial_profile(const Plane& plane) {
  const Index middle_row = plane.height() / 2;
  const Index middle_column = plane.width() / 2;
  const Index reach = std::max(middle_row, middle_column) + 1;
  const Index ring_width = divide_up(reach, most_points / 4);
  std::vector<double> sums(divide_up(reach, ring_width));
  std::vector<Index> counts(sums.size());
  const Index step = divide_up(plane.height(), 512);
  for (Index row = middle_row % step; row < plane.height(); row += step) {
    const std::vector<float> values = row_of(plane, row, 0, plane.width());
    for (Index column = 0; column < plane.width(); ++column) {
      const auto ring = std::llround(modulus(Complex(row - middle_row, column - middle_column)) / ring_width);
      if (ring >= std::ssize(sums) || !std::isfinite(values[column])) continue;
      sums[ring] += std::abs(values[column]);
      ++counts[ring];
    }
  }
  Curve curve;
  for (Index ring = 0; ring < std::ssize(sums); ++ring) {
    if (counts[ring] == 0) continue;
    curve.x.push_back(ring * ring_width);
    curve.y.push_back(sums[ring] / counts[ring]);
  }
  return curve;
}

Curve value_histogram(const Plane& plane, const Ramp& ramp) {
  constexpr int bins = 64;
  Curve curve{{}, std::vector<double>(bins)};
  for (int bin = 0; bin < bins; ++bin) curve.x.push_back((bin + 0.5) / bins);
  for (const float value : sample_of(plane))
    ++curve.y[static_cast<int>(std::clamp(ramp.position(value) * bins, 0.0, bins - 1.0))];
  return curve;
}

RegionStatistics region_statistics(const Plane& plane, const Rectangle& region) {
  RegionStatistics statistics;
  const Index width = std::min(region.right, plane.width()) - region.left;
  double squares = 0;
  for (Index row = region.top; width > 0 && row < std::min(region.bottom, plane.height()); ++row) {
    for (const double value : row_of(plane, row, region.left, width)) {
      if (!std::isfinite(value)) continue;
      statistics.least = statistics.count == 0 ? value : std::min(statistics.least, value);
      statistics.greatest = statistics.count == 0 ? value : std::max(statistics.greatest, value);
      const double step = value - statistics.mean;
      statistics.mean += step / ++statistics.count;
      squares += step * (value - statistics.mean);
    }
  }
  statistics.deviation = statistics.count > 0 ? std::sqrt(squares / statistics.count) : 0;
  return statistics;
}

}  // namespace fftscope
