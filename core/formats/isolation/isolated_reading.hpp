#pragma once

#include "core/formats/format_table.hpp"

/// Where files are read whose libraries can crash. By default that is in another process, so that the window,
/// a Python session or a user's program outlives a damaged file. It costs one more copy of the values.
namespace fftscope {

/// Turns the isolation off, for a process that need not outlive a crash.
void read_in_this_process();
bool reads_in_this_process();

/// `format.read`, with any failure of its library as an InputError.
Array read_safely(const Format& format, const InputFile& file, const Source& source);
/// The same for DICOM files as one array. `source` names their folder.
Array read_dicom_safely(const std::vector<std::string>& paths, const Source& source);

}  // namespace fftscope
