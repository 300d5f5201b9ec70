#pragma once

#include <string>
#include <vector>

namespace fftscope {

enum class SourceKind { arrays, dump_folders, recordings };

/// What a comparison's sources are, for the command line, the window and the C interface alike. Throws
/// InputError if a recording comes with anything but one other recording. `needs_arrays` says that an input,
/// a spread or measures were asked for.
SourceKind kind_of_sources(const std::vector<std::string>& sources, const std::string& reference,
                           bool needs_arrays);

}  // namespace fftscope
