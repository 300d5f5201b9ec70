#pragma once

#include <string>

namespace fftscope {

/// Quotes a text as a CSV cell. One such as =1+1 gets an apostrophe, or a spreadsheet would take it for a
/// formula.
inline std::string csv_text(const std::string& text) {
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char c : text) cell += c == '"' ? std::string(2, c) : std::string(1, c);
  return cell.find_first_of(",;\"\n\r") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace fftscope
