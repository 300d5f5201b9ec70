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

  /// At the worst element.
  double value = 0;
  /// No single element is over its limit, but their root mean square is over this one.
  bool isOfRms = false;
  /// Of the differences, in which `histogramLimit` stands for the limit. If that varies, it is of a sample of
  /// them.
  ErrorHistogram histogram;
  double histogramLimit = 1;
};

}  // namespace fftscope::ui
