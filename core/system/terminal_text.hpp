#pragma once

#include <string>
#include <string_view>

namespace fftscope {

/// `text` with nothing in it that a terminal would obey, but for line breaks and tabs. Other control
/// characters are spelled as in JSON, so JSON stays valid. A byte that is not UTF-8 is spelled as in C.
std::string terminal_text(std::string_view text);

}  // namespace fftscope
