#pragma once

#include "core/analysis/study.hpp"

/// What the host must hold at the peak of a study, beyond the operands and the results that were given.
namespace fftscope {

/// In arrays of the spectrum's size.
double arrays_needed(const Request& request);

/// Also counts the figures that are kept of each batch member, and FFTW's tables.
double bytes_needed(const Problem& problem, const Request& request);

}  // namespace fftscope
