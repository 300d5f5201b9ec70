#pragma once

#include "core/compare/request.hpp"
#include "core/compare/series/timeline.hpp"

/// Folders in which programs have saved arrays under the same names.
namespace fftscope {

/// Whether the sources are all folders of dumps, and not stacks of slices or series of DICOM files.
bool are_dump_folders(const std::vector<std::string>& sources);

/// The dumps in the request's folders and below them, as they are now, and not yet measured. A source's items
/// describe every dump in it. Throws InputError if the folders hold no dump, or none of one name.
Timeline list_dumps(const Request& request);

}  // namespace fftscope
