#pragma once

#include "core/compare/series/timeline.hpp"
#include "core/view/render/profiles.hpp"

namespace fftscope {

/// What the window and the report draw of a timeline, against the steps counted from 1. A curve leaves out
/// the steps that a logarithmic axis cannot show.
struct TimelineChart {
  explicit TimelineChart(const Timeline& timeline);

  struct Line {
    std::string title;
    Curve curve;
    /// Its points are not to be joined.
    bool is_dotted = false;
  };

  /// What the lines show, in the relative L2 norm: "difference", or against a reference "error".
  std::string value_title;
  /// One for each quantity, or with a reference for each side of each.
  std::vector<Line> lines;
  /// What rounding explains, for each quantity.
  std::vector<Curve> bounds;
  /// The stretches of steps that are missing or unreadable, each by its first and its last.
  std::vector<std::pair<double, double>> gaps;
  /// The first step that does not pass, and what to call it.
  std::optional<std::pair<double, std::string>> mark;
  /// The range of the values.
  double least = 1;
  double most = 0;
};

}  // namespace fftscope
