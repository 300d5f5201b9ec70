#pragma once

#include "core/capture/capture.hpp"
#include "core/compare/array_request.hpp"

/// Adds further captures, and what the user states, to a request that was begun from a capture.
namespace fftscope {

/// Joins the experiment of the capture called `name` with that of the first one. If they differ in more than
/// rounding, the request gets an obstacle instead.
void merge_capture(ArrayRequest& request, const Capture& capture, const std::string& first_name,
                   const std::string& name);

/// Joins the user's options and operands with those of the capture called `name`. Throws InputError if they
/// contradict it.
void add_to_capture(ArrayRequest& request, const Experiment& stated, const Operands& operands,
                    const std::string& name);

/// Notes the conventions that the capture of a single transform is judged by, which nothing else in the
/// answer shows.
void note_captured_transform(ArrayRequest& request, const std::string& name);

}  // namespace fftscope
