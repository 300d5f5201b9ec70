#pragma once

#include "core/compare/comparison.hpp"

/// What the host must hold at the peak of a comparison, beyond the operands and the results that were given.
namespace fftscope {

/// Counted in arrays of the spectrum's size.
double arrays_needed(const ArrayRequest& request);

/// Also counts the figures that are kept of each batch member, and FFTW's tables.
double bytes_needed(const Problem& problem, const ArrayRequest& request);

}  // namespace fftscope
