#pragma once

#include "core/array/array.hpp"
#include "core/io/source.hpp"

/// A folder as one array: a DICOM series, or numbered slices.
namespace fftscope {

/// The files in a folder and in those below it that are not hidden, with the numbers in their names in order.
std::vector<std::string> files_under(const std::string& folder);

/// Whether `compare` takes this source as a series of dumps: a folder that holds no DICOM, and is not
/// called a stack. Its other items describe each dump.
bool is_folder_of_dumps(const std::string& source);

/// `load_slice` reads one file of a folder of numbered slices.
Array read_folder(const Source& source, const std::function<Array(const Source&)>& load_slice);

}  // namespace fftscope
