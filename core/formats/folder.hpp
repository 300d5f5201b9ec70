#pragma once

#include "core/array/array.hpp"
#include "core/formats/source.hpp"

/// A folder as one array: a DICOM series, or numbered slices.
namespace fftscope {

/// The files in a folder and in those below it that are not hidden, with the numbers in their names in order.
std::vector<std::string> files_under(const std::string& folder);

bool is_dicom(const std::string& path);

/// `load_slice` reads one file of a folder of numbered slices.
Array read_folder(const Source& source, const std::function<Array(const Source&)>& load_slice);

}  // namespace fftscope
