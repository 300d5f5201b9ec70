#pragma once

#include "core/compare/comparison.hpp"

namespace fftscope {

/// A page about a comparison, with the private names of that and of further `sources` taken out of its text.
std::string without_private_names(std::string_view html, const Comparison& comparison,
                                  std::vector<std::string> sources);

}  // namespace fftscope
