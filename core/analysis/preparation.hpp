#pragma once

#include "core/analysis/study.hpp"

namespace fftscope {

/// The study of a request before anything has run: its format, its problem and its first notes.
/// Throws InputError, or OutOfMemory if the job cannot fit.
Study prepared_study(const Request& request);

/// Gives the runs names that tell them apart. Files are A, B and so on.
void name_runs(Study& study);

/// Notes the known defects of the runs' libraries, and how like engines' environments differ.
void note_environments(Study& study);

}  // namespace fftscope
