#pragma once

#include "core/compare/comparison.hpp"

namespace fftscope {

/// Gives the runs names that tell them apart. Files are A, B and so on.
void name_runs(Comparison& comparison);

/// Notes the known defects of the runs' libraries, and how like engines' environments differ.
void note_environments(Comparison& comparison);

}  // namespace fftscope
