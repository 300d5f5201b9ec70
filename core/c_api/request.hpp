#pragma once

#include "core/analysis/experiment_options.hpp"
#include "core/c_api/fftscope.h"
#include "core/measure/fit.hpp"
#include "core/record/described_call.hpp"
#include "core/series/spread_limits.hpp"

namespace fftscope::c_api {

/// A buffer under its name, or a source that is still to be read.
struct GivenArray {
  [[nodiscard]] bool is_source() const { return !name.empty() && !buffer; }
  /// Empty if nothing was given.
  [[nodiscard]] Array values() const;

  std::string name;
  std::optional<Array> buffer;
};

}  // namespace fftscope::c_api

/// What the caller has said so far.
struct fftscope_request {
  std::vector<fftscope::c_api::GivenArray> results;
  fftscope::c_api::GivenArray input;
  fftscope::c_api::GivenArray kernel;
  fftscope::c_api::GivenArray reference;
  fftscope::StatedExperiment stated;
  std::vector<fftscope::CauseKind> accepted;
  std::optional<fftscope::MeasuredSpread> spread;
  /// Where the spread was read from; empty if it was not.
  std::string spread_file;
  /// Set if the results are to be measured.
  std::optional<fftscope::FitChoice> fit;
  std::stop_source stop;
  /// The first thing that could not be added.
  std::exception_ptr failure;
};

namespace fftscope::c_api {

/// Throws for null, and for a request that has failed.
const fftscope_request& complete_request(const fftscope_request* request);
/// A request that describes one intercepted call. Throws InputError if it does not.
DescribedCall described_call(const fftscope_request* request);

}  // namespace fftscope::c_api
