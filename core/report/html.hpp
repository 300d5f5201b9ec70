#pragma once

#include <string>
#include <string_view>

namespace fftscope {

/// Any bytes, as text in a page.
std::string html_escaped(std::string_view text);

}  // namespace fftscope
