#pragma once

#include "core/run/problem.hpp"

namespace fftscope {

/// The output of a problem that is a single transform, in the next higher precision and in the user's axes,
/// before any part of it is kept.
Array exact_single_transform(const Problem& problem);

/// Of an inverse real transform, the share of its input's norm that lacks Hermitian symmetry. Unless it is
/// zero, no library promises any result.
double non_hermitian_share(const Problem& problem);

}  // namespace fftscope
