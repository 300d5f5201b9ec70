#pragma once

#include "core/run/steps/chain.hpp"

namespace fftscope {

/// The parts of a chain that has everything else, and whose input has this form. Throws InputError, which
/// names the step. Captures store each part's result, so a change in how a step is divided needs a new
/// capture format.
std::vector<Part> parts_of(const Chain& chain, const Form& input);

}  // namespace fftscope
