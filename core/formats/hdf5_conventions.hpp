#pragma once

#include "core/formats/hdf5_file.hpp"

namespace fftscope {

/// A dataset as the conventions of netCDF and CF give it meaning: missing values are NaN, packed ones are
/// unpacked, and its units are an attribute. The first two are not done if `keeps_stored_values`.
Array conventional_values(const Hdf5Reader& reader, const std::string& path, bool keeps_stored_values);

}  // namespace fftscope
