#pragma once

#include "core/view/view_spec.hpp"

/// Finding one sample anywhere in an array. Samples are given by their flat index.
namespace fftscope {

/// The greatest finite value, or for complex ones the greatest modulus.
std::optional<Index> find_maximum(const Array& array);

/// The first NaN or Inf after `after`, going round to the start.
std::optional<Index> find_non_finite(const Array& array, Index after);

struct Outlier {
  Index flat = 0;
  /// Its modulus over the largest of those two samples away from it in the picture.
  double ratio = 0;
};

/// Up to a hundred samples that tower over their surroundings, the largest first. The peak at zero frequency
/// is not reported.
std::vector<Outlier> find_outliers(const Array& array, const ViewSpec& spec);

/// Where a sample is along each axis of the view, which shows transformed k-space centred.
Shape shown_position(Index flat, const Shape& shape, const ViewSpec& spec);

}  // namespace fftscope
