#pragma once

#include "core/analysis/study.hpp"

namespace fftscope {

/// Gives the runs names that tell them apart. Files are A, B and so on.
void name_runs(Study& study);

/// Notes the known defects of the runs' libraries, and how like engines' environments differ.
void note_environments(Study& study);

}  // namespace fftscope
