#pragma once

#include "core/diagnosis/evidence.hpp"

namespace fftscope {

/// Whether one plane of the sides' spectra, which costs a single pass, shows that neither is a filtered copy
/// of the other: their ratio jumps at random from bin to bin. False for small arrays, and where that plane
/// holds too little.
bool are_plainly_not_filtered(const Evidence& evidence, const Axes& axes);

}  // namespace fftscope
