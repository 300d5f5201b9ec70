#pragma once

#include "core/analysis/lab.hpp"
#include "core/analysis/study.hpp"

namespace fftscope {

/// Hears how a study gets on, from the thread that called run_study.
struct StudyObserver {
  std::function<void(const std::string&)> status = [](const std::string&) {};
  /// Before the search for a cause, and with Request::keeps_stages, each time another engine has finished.
  std::function<void(const Study&)> partial = [](const Study&) {};
};

/// Runs the live sides at the same time, and judges every stage. An engine that fails leaves its error in
/// its run, and the others are still judged. Throws InputError, OutOfMemory or Cancelled.
Study run_study(Lab& lab, const Request& request, const std::stop_token& stop = {},
                const StudyObserver& observer = {});

/// Adds the causes of a mismatch to a judged study, and settles a verdict that waited for them.
void diagnose_study(Study& study, const std::stop_token& stop = {});

}  // namespace fftscope
