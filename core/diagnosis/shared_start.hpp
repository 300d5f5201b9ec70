#pragma once

#include "core/diagnosis/diagnosis.hpp"

/// What two programs did to an array that both began from. Dividing by it recovers each one's multiplier, and
/// an element that one of them left alone still has its value.
namespace fftscope {

struct SharedStart {
  /// A's and B's result. Their metadata says whether they are spectra, and along which axes.
  std::array<Array, 2> sides;
  /// The arrays that they may have begun from, the latest first. Each has their shape, or that of one member.
  std::vector<Array> starts;
  NumberFormat format = float32_format;
  /// The relative L2 difference that rounding can leave.
  double rounding = 0;
};

struct SharedStartFindings {
  /// A cause that can be seen only by comparing with the start.
  std::optional<Cause> cause;
  /// A smooth filter. That fits so many differences that any other cause takes precedence.
  std::optional<Cause> filter;
  /// What A and B multiply by; empty unless the sides are a spectrum times a function of the frequency.
  std::array<Array, 2> multipliers;
  /// The two multipliers where the sides differ most, as a sentence.
  std::string remark;
};

SharedStartFindings examine(const SharedStart& shared);

}  // namespace fftscope
