#pragma once

#include "core/analysis/study.hpp"

namespace fftscope {

/// The fftscope-cli command that repeats a study, quoted for a POSIX shell. `captures` are the files that
/// its recorded runs came from.
std::string command_line(const Study& study, const std::vector<std::string>& captures = {});

std::string shell_quoted(std::string_view word);

/// The `compare` of these sources, with what is stated of them. `reference` may be empty.
std::string compare_command(const std::vector<std::string>& sources, const std::string& reference,
                            Experiment stated, const std::vector<CauseKind>& accepted);

}  // namespace fftscope
