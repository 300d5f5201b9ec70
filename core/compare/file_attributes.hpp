#pragma once

#include "core/compare/array_request.hpp"

namespace fftscope {

/// Sentences on what a comparison of values alone would miss: what the results' files lack or hold unread,
/// and the attributes, spacings and affines in which they differ.
std::vector<std::string> left_out_of_files(const ArrayRequest& request);

}  // namespace fftscope
