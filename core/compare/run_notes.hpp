#pragma once

#include "core/compare/comparison.hpp"

namespace fftscope {

/// Gives the runs names that tell them apart. Of just two runs, files are called A and B.
void name_runs(Comparison& comparison);

/// Notes the known defects of the runs' libraries, and how like engines' environments differ.
void note_environments(Comparison& comparison);

}  // namespace fftscope
