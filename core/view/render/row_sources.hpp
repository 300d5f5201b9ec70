#pragma once

#include "core/view/render/scene.hpp"

namespace fftscope {

/// One slice of an array, or several that are to be combined, scaled by `gain`.
struct Layers {
  Array array;
  Frame frame;
  std::vector<Shape> slices;
  double gain = 1;
};

/// Several layers give their root sum of squares.
Plane::RowSource value_rows(Layers layers, Component component);

/// `limit_at` is needed for DifferenceMode::limit. Where A is below it, its phase means nothing and does not
/// differ.
Plane::RowSource difference_rows(Layers a, Layers b, Component component, DifferenceMode mode,
                                 std::function<double(Index)> limit_at);

}  // namespace fftscope
