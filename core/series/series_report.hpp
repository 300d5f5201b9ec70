#pragma once

#include "core/analysis/report.hpp"
#include "core/series/dump_folders.hpp"
#include "core/series/series_study.hpp"

namespace fftscope {

/// The deciding step's report, under the verdict and the timeline of its series.
std::string html_report(const SeriesStudy& series, const std::string& command, ReportOptions options = {});

/// A study's report, with the timeline of its rounds if it has several.
std::string html_report_with_rounds(const Study& study, const std::string& command,
                                    ReportOptions options = {});

/// The command that compares the folders.
std::string command_line(const DumpFolders& folders);

}  // namespace fftscope
