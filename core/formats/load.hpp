#pragma once

#include "core/formats/input_file.hpp"
#include "core/run/experiment.hpp"

namespace fftscope {

/// The array that a source names. Throws InputError, or one of its kinds in source.hpp that ask for more.
Array load_array(std::string_view source, Access access = Access::copy);

/// Something to look at while a large file is read: the first position along its slowest axis. Empty if the
/// file is small, or if that part is not quick to read.
Array load_first_slab(std::string_view source);

/// The input, the kernel file and the files of steps that an experiment names.
Operands load_operands(const Experiment& experiment, Access access = Access::copy);
/// Adds the files of its steps that `operands` lacks.
void load_step_operands(const Experiment& experiment, Operands& operands, Access access = Access::copy);
/// Empty unless the experiment convolves with a kernel file.
Array load_kernel(const Experiment& experiment, Access access = Access::copy);

/// In the format that the extension names.
void save_array(const std::string& path, const Array& array);
/// Throws InputError if save_array knows no such extension.
void check_array_path(const std::string& path);

}  // namespace fftscope
