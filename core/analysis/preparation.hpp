#pragma once

#include "core/analysis/study.hpp"

namespace fftscope {

/// The format that is stated, or else the coarsest that the finished sides show. Nothing if there is neither.
std::optional<NumberFormat> format_of_results(const Request& request);

/// The study of a request before anything has run: its format, its problem and its first notes.
/// Throws InputError, or OutOfMemory if the job cannot fit.
Study prepared_study(const Request& request);

}  // namespace fftscope
