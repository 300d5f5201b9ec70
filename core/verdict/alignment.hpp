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

/// Ignores axes of length 1, reads a flat list in the other's shape, and cuts a full spectrum down to a
/// half one. `axes` refer to whichever array has more axes.
Aligned align(const Array& a, const Array& b, const Axes& axes);

}  // namespace fftscope
