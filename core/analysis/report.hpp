#pragma once

#include "core/analysis/study.hpp"

namespace fftscope {

/// One self-contained HTML page about a diagnosed study. `command` is what reproduces it.
std::string html_report(const Study& study, const std::string& command);

}  // namespace fftscope
