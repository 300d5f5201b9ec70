#pragma once

#include "ui/model/scene.hpp"

/// From a position in centred k-space to the parts of an edit.
namespace fftscope::ui {

/// `map` tells where zero frequency is along axes that have been zero filled.
inline Frequency frequencyAt(const KspaceGrid& grid, const PictureMap& map, const Shape& position) {
  Frequency frequency;
  for (const int axis : grid.transformed) {
    Index origin = grid.shape[axis] / 2;
    for (const PictureAxis* side : {&map.rows, &map.columns})
      origin = side->axis == axis ? side->origin : origin;
    frequency.push_back(
        std::clamp(static_cast<double>(position[axis] - origin) / grid.shape[axis], -1.0, 1.0));
  }
  return frequency;
}

/// The coil and slice of a position, as Edit::within takes them.
inline Shape membersAt(const KspaceGrid& grid, const Shape& position) {
  Shape within;
  for (const int axis : other_axes(static_cast<int>(grid.shape.size()), grid.transformed)) {
    const bool isWhole = grid.shape[axis] == 1 || std::ranges::count(grid.combined, axis) > 0;
    within.push_back(isWhole ? Edit::everywhere : position[axis]);
  }
  return std::ranges::count(within, Edit::everywhere) == std::ssize(within) ? Shape() : within;
}

}  // namespace fftscope::ui
