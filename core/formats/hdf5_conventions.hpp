#pragma once

#include "core/formats/hdf5_file.hpp"

namespace fftscope {

/// Reads a dataset by the conventions of netCDF and CF: missing values become NaN, packed ones are unpacked,
/// and the unit and sampling become attributes. None of that is done if `keeps_stored_values`.
Array conventional_values(const Hdf5Reader& reader, const std::string& path, bool keeps_stored_values);

}  // namespace fftscope
