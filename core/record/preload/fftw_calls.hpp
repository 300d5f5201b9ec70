#pragma once

#include "core/record/preload/stand_in.hpp"

namespace fftscope::record::fftw {

/// For any of FFTW's functions that the recorder exports.
Handler handler_of(std::string_view name);

}  // namespace fftscope::record::fftw
