#pragma once

#include "core/run/steps/chain.hpp"

namespace fftscope {

/// Divides the steps of a chain into parts. Its other members must be set, and `input` is the form of its
/// input. Throws InputError, which names the step. Captures store each part's result, so a change in how a
/// step is divided needs a new capture format.
std::vector<Part> parts_of(const Chain& chain, const Form& input);

}  // namespace fftscope
