#pragma once

#include "core/array/array.hpp"

/// Guesses at what a file does not say. They decide how an array is first shown, and never a verdict. Each
/// reads only a few lines of values.
namespace fftscope {

struct ApparentKspace {
  Axes axes;
  /// Zero frequency is in the middle, and not at index 0.
  bool centered = true;
};

/// The two or three axes along which a complex array falls steeply from one point, as k-space does. One wild
/// sample changes nothing.
std::optional<ApparentKspace> apparent_kspace(const Array& array);

/// Whether every line along the last axis seems to cross the middle of k-space, as radial spokes do.
bool has_apparent_spokes(const Array& array);

/// Among the other axes of k-space, the one along which neighbours differ most, as coils do.
std::optional<int> apparent_coil_axis(const Array& array, const ApparentKspace& kspace);

}  // namespace fftscope
