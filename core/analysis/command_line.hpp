#pragma once

#include "core/analysis/study.hpp"

namespace fftscope {

/// The fftscope-cli command that repeats a study, quoted for a POSIX shell. `captures` are the files that
/// its recorded runs came from.
std::string command_line(const Study& study, const std::vector<std::string>& captures = {});

std::string shell_quoted(std::string_view word);

}  // namespace fftscope
