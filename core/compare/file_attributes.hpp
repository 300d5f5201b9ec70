#pragma once

#include "core/compare/array_request.hpp"

namespace fftscope {

/// Sentences on what a comparison of values alone would miss: what the results' files lack or hold unread,
/// and the attributes, spacings and affines in which they differ.
std::vector<std::string> left_out_of_files(const ArrayRequest& request);

/// Puts the columns of each table in the order of the first one's headings, where that brings the two closer.
/// Otherwise they stay, and their headings forbid a pass.
void pair_columns_by_name(ArrayRequest& request);

}  // namespace fftscope
