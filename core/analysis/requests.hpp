#pragma once

#include "core/analysis/study.hpp"
#include "core/io/capture.hpp"
#include "core/io/input_file.hpp"

/// Requests made from what users name: sources, captures, folders and engines.
namespace fftscope {

/// The engines as sides. With none named, the default ones; one alone is set against the reference.
void add_engines(Request& request, std::vector<std::string> engines);

/// Loads the experiment's operands.
Request run_request(const Experiment& experiment, const std::vector<std::string>& engines,
                    Access access = Access::copy);

/// Reads the files and captures of a request whose results are arrays.
Request load_arrays(const CompareRequest& asked);

/// Empty for an empty `source`.
GivenReference load_reference(const std::string& source, Access access = Access::copy);

/// A capture's own experiment and runs.
Request capture_request(const Capture& capture);

/// What a study that kept its stages can be saved as.
Capture capture_of(const Study& study);

}  // namespace fftscope
