#pragma once

#include "core/array/precision.hpp"
#include "core/array/statistics.hpp"
#include "core/transform/element_probe.hpp"

namespace fftscope {

/// Tests on a few elements whether a result is a given transform of an input. It is lenient, and only says
/// which transforms are worth computing whole.
class ResultScreen {
 public:
  /// From worst to best.
  enum class Likeness { none, up_to_a_factor, in_most_elements };

  /// `inexactness` is a relative L2 error that the result may have on top of its rounding.
  ResultScreen(Array result, const NumberFormat& format, double inexactness);

  /// `spec` must give as many elements as the result has.
  [[nodiscard]] bool fits(ElementProbe& probe, const TransformSpec& spec) const;
  /// How close the result comes to this transform, if it has a fault and so does not fit.
  [[nodiscard]] Likeness likeness(ElementProbe& probe, const TransformSpec& spec) const;

 private:
  /// One element of the exact result and of this one, as amplitudes, so that one tolerance serves for all.
  struct Pair {
    Complex exact;
    Complex found;
  };
  [[nodiscard]] Pair pair_at(ElementProbe& probe, const TransformSpec& spec, Index flat) const;
  [[nodiscard]] double tolerance(ElementProbe& probe, const TransformSpec& spec) const;

  Array result_;
  NumberFormat stored_;
  NumberFormat format_;
  double inexactness_;
  Magnitude size_;
  /// Large elements, and random ones.
  std::vector<Index> places_;
};

}  // namespace fftscope
