#pragma once

#include "core/capture/capture.hpp"
#include "core/compare/comparison.hpp"
#include "core/formats/input_file.hpp"

/// Requests made from what users name: sources, captures, folders and engines.
namespace fftscope {

/// The engines as sides. With none named, the default ones; one alone is set against the reference.
void add_engines(ArrayRequest& request, std::vector<std::string> engines);

/// The request to run an experiment on these engines, with its operands loaded.
ArrayRequest run_request(const Experiment& experiment, const std::vector<std::string>& engines,
                         Access access = Access::copy);

/// Reads the files and captures of a request whose results are arrays.
ArrayRequest load_arrays(const Request& asked);

/// The reference is empty if `source` is. Throws InputError.
GivenReference load_reference(const std::string& source, Access access = Access::copy);

/// A capture's own experiment and runs.
ArrayRequest capture_request(const Capture& capture);

/// The sources that a comparison's request names, beside those of its runs. Some may be empty.
std::vector<std::string> sources_of(const Comparison& comparison);

/// What a comparison that kept its stages can be saved as.
Capture capture_of(const Comparison& comparison);

}  // namespace fftscope
