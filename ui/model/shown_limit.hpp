#pragma once

#include "core/verdict/assessment.hpp"
#include "core/view/render/scene.hpp"

namespace fftscope::ui {

/// The limit that the heatmap, the histogram and the figures of one pair of results all show. It is that of
/// the test that decided, so something exceeds it exactly if the pair does not pass.
struct ShownLimit {
  /// Also gives the subject its limit at each element. `passBelow` is as in Limits.
  static ShownLimit of(Subject& subject, const ErrorBounds& bounds, const Assessment& assessment,
                       double passBelow);

  /// The limit at the worst element.
  double value = 0;
  /// No single element is over its limit, but their root mean square is over this one.
  bool isOfRms = false;
  /// The differences, in units in which the limit is `histogramLimit`. If the limit varies, only a sample of
  /// the elements is counted.
  ErrorHistogram histogram;
  double histogramLimit = 1;
};

}  // namespace fftscope::ui
