#pragma once

#include "core/experiment/problem.hpp"

namespace fftscope {

/// The output of a problem that is a single transform, in the next higher precision and in the user's axes,
/// before any part of it is kept.
Array exact_single_transform(const Problem& problem);

/// Whether it is an inverse real transform of a spectrum without Hermitian symmetry, for which no library
/// promises any result.
bool has_undefined_input(const Problem& problem);

}  // namespace fftscope
