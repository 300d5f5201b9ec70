#pragma once

#include "core/run/experiment.hpp"

namespace fftscope {

/// Throws InputError, naming both, if two of the stated options rule each other out whatever the data.
void refuse_contradictions(const Experiment& experiment);

}  // namespace fftscope
