#pragma once

#include "core/api/c/fftscope.h"
#include "core/compare/request.hpp"
#include "core/compare/series/spread_limits.hpp"
#include "core/record/described_call.hpp"
#include "core/record/reported_call.hpp"
#include "core/run/experiment_options.hpp"
#include "core/view/measure/fit.hpp"

/// What the caller has said so far.
struct fftscope_request {
  /// Its `stated` is made of `options` when the request is used.
  fftscope::Request asked;
  fftscope::StatedExperiment options;
  /// The input's source, or the name of its buffer.
  std::string input;
  /// Where the spread was read from; empty if it was not.
  std::string spread_file;
  std::stop_source stop;
  /// The first thing that could not be added.
  std::exception_ptr failure;
};

namespace fftscope::c_api {

/// Throws for null, and for a request that has failed.
Request complete_request(const fftscope_request* request);
/// A request that describes one intercepted call. Throws InputError if it does not.
DescribedCall described_call(const fftscope_request* request);
/// The same with its names. If it describes none, the call has an obstacle and the description is missing.
std::pair<ReportedCall, std::optional<DescribedCall>> reported_call(Index number,
                                                                    const fftscope_request* request,
                                                                    const char* library, const char* function,
                                                                    const char* caller, SiteTable& sites);

}  // namespace fftscope::c_api
