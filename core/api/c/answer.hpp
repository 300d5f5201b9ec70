#pragma once

#include "core/api/c/fftscope.h"
#include "core/report/outcome.hpp"
#include "core/report/report.hpp"

struct fftscope_answer {
  using Report = std::function<std::string(const fftscope::ReportOptions&)>;
  using Save = std::function<void(const std::string& path)>;

  /// `report` and `capture` are empty where the answer has none.
  fftscope_answer(fftscope::Outcome outcome, Report report, Save capture);

  fftscope_status status;
  std::string text;
  std::string json;
  /// Made when it is first asked for.
  std::string html;
  Report make_report;
  Save save_capture;
  /// The sources that it was made from, which saving must not overwrite.
  std::vector<std::string> sources;
};

namespace fftscope::c_api {

fftscope_answer answer_of(Comparison finished);

}  // namespace fftscope::c_api
