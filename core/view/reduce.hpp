#pragma once

#include "core/view/view_spec.hpp"

namespace fftscope {

/// Reduces arrays of one shape and type as they come, so that they need never be in memory together.
class Reducer {
 public:
  explicit Reducer(AxisUse use) : use_(use) {}

  void add(const Array& layer);
  /// The root sum of squares is real. So is the maximum, which for complex values is that of their modulus.
  [[nodiscard]] Array result() const;

 private:
  AxisUse use_;
  Index count_ = 0;
  Shape shape_;
  ElementType type_;
  std::vector<double> totals_;
};

/// Gives some arrays for one position along the axes that are being reduced.
using LayerSource = std::function<std::vector<Array>(const Shape& position)>;

/// Each of the source's arrays, reduced over `axes` of `shape` as the view says. `position` counts along the
/// others. Empty arrays stay empty.
std::vector<Array> reduced_layers(const LayerSource& source, const ViewSpec& spec, Axes axes,
                                  const Shape& shape, Shape position);

}  // namespace fftscope
