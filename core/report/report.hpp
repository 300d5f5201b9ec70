#pragma once

#include "core/compare/comparison.hpp"
#include "core/view/measure/fit.hpp"

namespace fftscope {

struct ReportOptions {
  /// The user's own words.
  std::string note;
  /// As Frame::slice takes it. Empty for the slice with the worst element.
  Shape slice;
  /// What comes before the comparison's causes and pictures.
  std::string opening_html;
  /// Only the verdict, the causes and the pictures, as an element of another page.
  bool is_excerpt = false;
  /// The files that the command or the opening names, if the comparison does not.
  std::vector<std::string> sources;
};

/// A result with any fit undone, to be measured against a truth.
struct MeasuredResult {
  std::string name;
  Fit fit;
};
/// A table of each one's NRMSE, SSIM and PSNR, for `opening_html`.
std::string measures_html(const std::string& truth_name, const Array& truth,
                          const std::vector<MeasuredResult>& results);

/// One self-contained HTML page about a diagnosed comparison. `command` is what reproduces it. The page
/// holds no private name.
std::string html_report(const Comparison& comparison, const std::string& command,
                        const ReportOptions& options = {});

}  // namespace fftscope
