#pragma once

#include "core/array/array.hpp"
#include "core/io/input_file.hpp"

/// The readers and writers behind load_array and save_array, each in the file of its format's name, and
/// listed in format_table.cpp.
namespace fftscope {

Array read_first_slab_of_npy(const InputFile& file);
Array read_first_slab_of_cfl(const InputFile& file);
Array read_npy(const InputFile& file, const Source& source);
/// `bytes` is a whole .npy file, which came from `file`.
Array decode_npy(const InputFile& file, const Storage& bytes, Index size);
/// The shape and type in the header at the start of a .npy file; nothing if it does not hold numbers.
std::optional<Variable> describe_npy(const InputFile& file, std::string_view start);
/// The same for anything but text, with the obstacle if it cannot be read.
std::optional<Variable> npy_variable(const InputFile& file, std::string_view start);
void write_npy(const std::string& path, const Array& array);

Array read_npz(const InputFile& file, const Source& source);

Array read_tiff(const InputFile& file, const Source& source);
void write_tiff(const std::string& path, const Array& array);

Array read_hdf5(const InputFile& file, const Source& source);
void write_hdf5(const std::string& path, const Array& array);

Array read_mat(const InputFile& file, const Source& source);
Array read_mat73(const InputFile& file, const Source& source);
void write_mat(const std::string& path, const Array& array);
inline constexpr const char* sparse_matrix_obstacle = "it is sparse, so save full() of it";
inline constexpr const char* matlab_object_obstacle =
    "it is an object such as a gpuArray or a table, so save it as a plain array";

bool has_mrc_header(const InputFile& file);
Array read_mrc(const InputFile& file, const Source& source);
void write_mrc(const std::string& path, const Array& array);

bool has_safetensors_header(const InputFile& file);
Array read_safetensors(const InputFile& file, const Source& source);

bool is_torch_file(const InputFile& file);
Array read_torch(const InputFile& file, const Source& source);

bool has_netpbm_header(const InputFile& file);
Array read_netpbm(const InputFile& file, const Source& source);

/// Whether it is a .hdr whose text may be BART's.
bool is_half_of_bart_pair(const InputFile& file);
/// `file` is either of the pair.
Array read_cfl(const InputFile& file, const Source& source);
/// The shape and roles that the text of a .hdr gives.
std::pair<Shape, std::vector<AxisRole>> parse_cfl_header(const InputFile& file, std::string_view text);
void write_cfl(const std::string& path, const Array& array);

Array read_raw(const InputFile& file, const Source& source);
Array read_text(const InputFile& file, const Source& source);

/// PNG, JPEG and whatever else OpenCV decodes.
Array read_image(const InputFile& file, const Source& source);
/// A picture of the array, not its values.
void write_png(const std::string& path, const Array& array);

}  // namespace fftscope
