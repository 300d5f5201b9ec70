#pragma once

#include <string>
#include <string_view>

namespace fftscope {

/// Escapes all that a terminal would take as a command, except line breaks and tabs. Control characters are
/// spelled as in JSON, so JSON stays valid. A byte that is not UTF-8 is spelled as in C.
std::string terminal_text(std::string_view text);

}  // namespace fftscope
