#pragma once

#include <fitsio.h>

#include <mutex>

#include "core/array/array.hpp"

namespace fftscope {

/// CFITSIO is thread-safe only in some builds.
inline std::mutex cfitsio_mutex;

inline std::string fits_complaint(int status) {
  std::array<char, FLEN_STATUS> text{};
  fits_get_errstatus(status, text.data());
  return text.data();
}

void write_fits(const std::string& path, const Array& array);

}  // namespace fftscope
