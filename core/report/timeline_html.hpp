#pragma once

#include "core/compare/series/timeline.hpp"

namespace fftscope {

/// A section of a report, with the chart of a timeline that has steps.
std::string timeline_html(const Timeline& timeline);

}  // namespace fftscope
