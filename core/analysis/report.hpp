#pragma once

#include "core/analysis/study.hpp"

namespace fftscope {

struct ReportOptions {
  /// The user's own words.
  std::string note;
  /// As Frame::slice takes it. Empty for the slice with the worst element.
  Shape slice;
};

/// One self-contained HTML page about a diagnosed study. `command` is what reproduces it.
std::string html_report(const Study& study, const std::string& command, const ReportOptions& options);
std::string html_report(const Study& study, const std::string& command);

}  // namespace fftscope
