#include "core/array/apparent_axes.hpp"

namespace fftscope {
namespace {

constexpr Index shortest_kspace_axis = 8;

Shape centre_of(const Array& array, bool centered) {
  Shape centre = array.shape();
  for (Index& position : centre) position = centered ? position / 2 : 0;
  return centre;
}

/// The largest modulus at `offset` from the centre along one axis, or one sample to the side of that, since
/// the middle line itself may not have been measured.
double level_at(const Array& array, Shape position, int axis, Index offset) {
  const Shape& shape = array.shape();
  position[axis] = wrapped(position[axis] + offset, shape[axis]);
  double level = 0;
  for (const int other : all_axes(array.rank())) {
    for (const Index step : {-1, 0, 1}) {
      Shape beside = position;
      if (other != axis) beside[other] = wrapped(beside[other] + step, shape[other]);
      if (const Complex value = array[ravel(beside, shape)]; is_finite(value))
        level = std::max(level, modulus(value));
    }
  }
  return level;
}

/// How many times larger the values are near the centre than between an eighth and a quarter of the way out.
double steepness(const Array& array, const Shape& centre, int axis) {
  const Index length = array.shape()[axis];
  const auto levels = [&](Index from, Index to) {
    std::vector<double> found;
    for (Index offset = from; offset <= to; offset += 1 + offset / 16) {
      found.push_back(level_at(array, centre, axis, offset));
      if (offset > 0) found.push_back(level_at(array, centre, axis, -offset));
    }
    std::ranges::sort(found, std::greater());
    return found;
  };
  // The largest of either set may be a spike, and so counts for little.
  const std::vector<double> middle = levels(0, std::max<Index>(1, length / 16));
  const double near = std::min(middle[0], 2 * middle[1]);
  const std::vector<double> far = levels(std::max<Index>(2, length / 8), std::max<Index>(3, length / 4));
  return near > 0 ? near / far[far.size() / 4] : 0;
}

}  // namespace

std::optional<ApparentKspace> apparent_kspace(const Array& array) {
  constexpr double least_steepness = 3;
  if (!array.is_complex() || array.empty() || array.metadata().domain == Domain::space) return std::nullopt;
  for (const bool centered : {true, false}) {
    std::vector<std::pair<double, int>> steep;
    for (const int axis : all_axes(array.rank())) {
      const AxisRole role = array.metadata().role(axis);
      if (array.shape()[axis] < shortest_kspace_axis || (role != AxisRole::none && role != AxisRole::slice))
        continue;
      if (const double fall = steepness(array, centre_of(array, centered), axis); fall > least_steepness)
        steep.emplace_back(fall, axis);
    }
    if (steep.size() < 2) continue;
    std::ranges::sort(steep, std::greater());
    steep.resize(std::min<std::size_t>(3, steep.size()));
    ApparentKspace found{.centered = centered};
    for (const auto& [fall, axis] : steep) found.axes.push_back(axis);
    std::ranges::sort(found.axes);
    return found;
  }
  return std::nullopt;
}

bool has_apparent_spokes(const Array& array) {
  constexpr double least_steepness = 5;
  constexpr Index lines_tried = 8;
  const int last = array.rank() - 1;
  if (!array.is_complex() || last < 1 || array.empty() || array.shape()[last] < 4 * shortest_kspace_axis ||
      array.shape()[last - 1] < lines_tried)
    return false;
  Shape position = centre_of(array, true);
  std::vector<double> peaks;
  for (Index line = 0; line < lines_tried; ++line) {
    position[last - 1] = line * array.shape()[last - 1] / lines_tried;
    if (!(steepness(array, position, last) > least_steepness)) return false;
    peaks.push_back(level_at(array, position, last, 0));
  }
  return std::ranges::max(peaks) < 2 * std::ranges::min(peaks);
}

std::optional<int> apparent_coil_axis(const Array& array, const ApparentKspace& kspace) {
  constexpr Index most_coils = 128;
  std::optional<int> roughest;
  double most_change = 0;
  for (const int axis : other_axes(array.rank(), kspace.axes)) {
    const Index length = array.shape()[axis];
    if (length < 2 || length > most_coils || array.metadata().role(axis) != AxisRole::none) continue;
    double change = 0;
    double size = 0;
    Shape position = centre_of(array, kspace.centered);
    Complex before;
    for (position[axis] = 0; position[axis] < length; ++position[axis]) {
      const Complex value = array[ravel(position, array.shape())];
      if (position[axis] > 0) {
        change += std::norm(value - before);
        size += std::norm(value) + std::norm(before);
      }
      before = value;
    }
    if (!(change > most_change * size)) continue;
    most_change = change / size;
    roughest = axis;
  }
  return roughest;
}

}  // namespace fftscope
