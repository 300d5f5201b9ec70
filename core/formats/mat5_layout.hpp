#pragma once

#include "core/formats/input_file.hpp"

namespace fftscope {

/// The number of variables in a MAT file of version 5. Refuses a file that matio would not survive: one that
/// is cut short, whose rest it would fill with whatever was in memory, or one that is nested too deeply.
Index count_mat5_variables(const InputFile& file);

/// Whether the variable with this number, from 0, is uncompressed or has the right checksum. matio stops
/// unpacking before it gets to that.
bool is_intact_mat5_variable(const InputFile& file, Index number);

}  // namespace fftscope
