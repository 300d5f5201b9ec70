#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Formats that keep an array in two files: BART's .hdr and .cfl, and NIfTI's .hdr and .img.
namespace fftscope {

/// BART names a pair of files without their extension.
std::string existing_path(const std::string& path);
/// The file of the pair that has this extension, which is put in capitals if that of `path` is.
std::string sibling_file(const std::string& path, std::string_view extension);
/// The files that writing to `path` replaces.
std::vector<std::string> files_written_as(const std::string& path);
/// The files that reading `path` may open. Not all of them need exist.
std::vector<std::string> files_read_as(const std::string& path);

}  // namespace fftscope
