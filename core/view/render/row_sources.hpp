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

/// The subject's limit is needed for DifferenceMode::limit. Where A is below it, its phase means nothing and
/// does not differ. Of several layers, a real part or a ratio to the limit is that of the one that differs
/// most.
Plane::RowSource difference_rows(Layers a, Layers b, Component component, DifferenceMode mode,
                                 const Subject& subject);

}  // namespace fftscope
