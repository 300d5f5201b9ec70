#pragma once

#include "core/view/render/colour_scale.hpp"

/// What the plots beside the panels show of one plane, in the plane's own unit.
namespace fftscope {

struct Curve {
  std::vector<double> x;
  std::vector<double> y;
};

/// Long profiles are thinned to the extreme of each stretch.
Curve row_profile(const Plane& plane, Index row);
Curve column_profile(const Plane& plane, Index column);
/// The mean size at each distance from the middle, over at most 512 rows.
Curve radial_profile(const Plane& plane);
/// Counts of a sample of the values against their position on `ramp`.
Curve value_histogram(const Plane& plane, const Ramp& ramp);

/// Rows and columns, the last ones excluded.
struct Rectangle {
  Index top = 0;
  Index left = 0;
  Index bottom = 0;
  Index right = 0;

  bool operator==(const Rectangle&) const = default;
};

/// Of the finite values.
struct RegionStatistics {
  Index count = 0;
  double least = 0;
  double greatest = 0;
  double mean = 0;
  double deviation = 0;
};

RegionStatistics region_statistics(const Plane& plane, const Rectangle& region);

}  // namespace fftscope
