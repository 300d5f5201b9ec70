#pragma once

#include "core/array/array.hpp"
#include "core/formats/input_file.hpp"

/// The readers and writers that are part of the core library. format_table.cpp lists them, and the modules.
namespace fftscope {

Array read_first_slab_of_npy(const InputFile& file);
Array read_npy(const InputFile& file, const Source& source);
/// `bytes` is a whole .npy file, which came from `file`.
Array decode_npy(const InputFile& file, const Storage& bytes, Index size);
/// The shape and type in the header at the start of a .npy file. An unreadable type gives a Variable with an
/// obstacle, and an array of strings gives nothing.
std::optional<Variable> npy_variable(const InputFile& file, std::string_view start);
/// The characters in the start of a .npy file of strings.
std::string npy_text(const InputFile& file, std::string_view start);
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

bool is_half_of_bart_pair(const InputFile& file);
Array read_first_slab_of_cfl(const InputFile& file);
/// `file` is either of the pair.
Array read_cfl(const InputFile& file, const Source& source);
void write_cfl(const std::string& path, const Array& array);

bool is_torch_file(const InputFile& file);
Array read_torch(const InputFile& file, const Source& source);

bool has_safetensors_header(const InputFile& file);
Array read_safetensors(const InputFile& file, const Source& source);

bool has_mrc_header(const InputFile& file);
Array read_mrc(const InputFile& file, const Source& source);
void write_mrc(const std::string& path, const Array& array);

bool has_netpbm_header(const InputFile& file);
Array read_netpbm(const InputFile& file, const Source& source);

Array read_raw(const InputFile& file, const Source& source);
Array read_text(const InputFile& file, const Source& source);

/// PNG, JPEG and whatever else OpenCV decodes.
Array read_image(const InputFile& file, const Source& source);
/// A picture of the array, not its values.
void write_png(const std::string& path, const Array& array);

}  // namespace fftscope
