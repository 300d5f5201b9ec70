#pragma once

#include "core/compare/comparison.hpp"

namespace fftscope {

/// The fftscope-cli command that repeats a comparison, quoted for a POSIX shell. `captures` are the files
/// that its recorded runs came from.
std::string command_line(const Comparison& comparison, const std::vector<std::string>& captures = {});

std::string shell_quoted(std::string_view word);

}  // namespace fftscope
