#pragma once

#include "core/compare/comparison.hpp"
#include "core/run/pipeline.hpp"

namespace fftscope {

/// The format that is stated, or else the coarsest that the finished sides show. Nothing if there is neither.
std::optional<NumberFormat> format_of_results(const ArrayRequest& request);

/// The comparison of a request before anything has run: its format, its problem and its first notes.
/// Throws InputError, or OutOfMemory if the job cannot fit.
Comparison prepared_comparison(const ArrayRequest& request);

/// How one of the request's live engines is to run. Throws InputError.
PipelineOptions pipeline_options(const ArrayRequest& request, const std::string& engine);

}  // namespace fftscope
