#pragma once

#include <string>
#include <vector>

namespace fftscope {

/// The files on disk that a source is read from: both of a pair, its imaginary parts, or all in its folder.
std::vector<std::string> files_behind(const std::string& source);

/// Throws InputError if an output is a file behind one of `sources`, or is another output too. Files are
/// compared by identity, so links count. Empty names are passed over.
void refuse_overwriting(const std::vector<std::string>& sources, const std::vector<std::string>& outputs);

}  // namespace fftscope
