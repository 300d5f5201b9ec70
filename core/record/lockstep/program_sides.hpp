#pragma once

#include "core/record/lockstep/call_source.hpp"

namespace fftscope {

/// Two commands for /bin/sh, of which the first may be a recording. They run in throwaway copies of the
/// working folder. `results` is empty, or has what each writes. `most_calls` is how many calls will be
/// needed, or zero for all. Throws InputError.
std::array<LockstepSide, 2> program_sides(const std::array<std::string, 2>& commands,
                                          const std::vector<std::string>& results, Index most_calls,
                                          const std::stop_token& stop);

}  // namespace fftscope
