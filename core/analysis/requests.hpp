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

/// Results or captures made elsewhere. `experiment` says how the results were made; its input may be empty.
Request compare_request(const std::vector<std::string>& sources, const Experiment& experiment,
                        Access access = Access::copy);

/// Gives the request an input, and what is `stated` of it. If a capture has brought its own, adds a note
/// instead.
void set_input(Request& request, const Experiment& stated, const std::function<Operands()>& operands);

/// Empty for an empty `source`.
GivenReference load_reference(const std::string& source, Access access = Access::copy);

/// A capture's own experiment and runs.
Request capture_request(const Capture& capture);

/// What a study that kept its stages can be saved as.
Capture capture_of(const Study& study);

/// The dumps in some folders, matched by name.
struct DumpSet {
  /// In the order of the numbers in their names, or without numbers, of their writing.
  std::vector<std::string> names;
  /// Those that a folder lacks.
  std::vector<std::string> unmatched;
};
/// Kept for programs written against release 0.1.0. `series_of_dumps` has taken its place.
DumpSet match_dumps(const std::vector<std::string>& folders);

}  // namespace fftscope
