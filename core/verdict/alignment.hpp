#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// Two arrays brought to one shape, as far as that can be done without assuming a fault.
struct Aligned {
  Array a;
  Array b;
  /// The transformed axes in that shape; empty if unknown.
  Axes axes;
  /// What was done, if the user should know.
  std::string note;

  [[nodiscard]] bool matched() const { return a.shape() == b.shape(); }
};

/// `values` as complex, if it is real and its shape shows that it holds, side by side, the two parts of a
/// complex array of the shape `model`: as a last axis of 2, or in rows twice as long.
Array joined_like(const Array& values, const Shape& model);
inline Array joined_like(const Array& values, const Array& model) {
  return model.is_complex() ? joined_like(values, model.shape()) : values;
}

/// The sets of axes, with the halved one last, over which `half` has the shape of a half spectrum of `full`.
std::vector<Axes> half_spectrum_axes(const Array& half, const Array& full, const Axes& stated);
/// The two, with the one that is a half spectrum over `axes` completed by Hermitian symmetry.
Aligned with_half_mirrored(const Array& a, const Array& b, const Axes& axes);

/// Ignores axes of length 1, joins real and imaginary parts, reads a flat list in the other's shape, and
/// completes a half spectrum. No value is ever dropped. `axes` refer to whichever array then has more axes.
Aligned align(const Array& a, const Array& b, const Axes& axes);

}  // namespace fftscope
