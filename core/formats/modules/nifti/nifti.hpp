#pragma once

#include <nifti2_io.h>

#include "core/formats/file_axes.hpp"
#include "core/formats/input_file.hpp"

/// nifti_clib interprets and builds headers. Its loader would turn NaN and Inf into zero, so the values are
/// read and written here.
namespace fftscope {

using NiftiImage = std::unique_ptr<nifti_image, void (*)(nifti_image*)>;

Array read_nifti(const InputFile& file, const Source& source);
void write_nifti(const std::string& path, const Array& array);

/// As an AxisLabel spells it.
std::string nifti_unit(int code);

/// Adds the header's affine and attributes.
void add_nifti_metadata(const nifti_image& image, ArrayMetadata& metadata);
/// Puts them back into a header that has its spacings and units.
void set_nifti_metadata(nifti_image& image, const ArrayMetadata& metadata);

}  // namespace fftscope
