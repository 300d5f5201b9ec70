#pragma once

#include <string>
#include <string_view>

namespace fftscope {

/// How deeply groups, structs, cells, pickled containers and JSON may lie within each other. Libraries
/// descend by recursion, so a file without such a limit could overflow the stack.
inline constexpr int max_nesting = 32;

/// A clause for InputFile::refuse, such as "has groups nested more than 32 deep".
inline std::string nesting_complaint(std::string_view things) {
  return "has " + std::string(things) + " nested more than " + std::to_string(max_nesting) + " deep";
}

inline bool is_json_too_deep(std::string_view json) {
  std::ptrdiff_t depth = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < json.size() && depth <= max_nesting; ++at) {
    if (json[at] == '"') is_in_string = !is_in_string;
    if (is_in_string && json[at] == '\\') ++at;
    if (!is_in_string && (json[at] == '[' || json[at] == '{')) ++depth;
    if (!is_in_string && (json[at] == ']' || json[at] == '}')) --depth;
  }
  return depth > max_nesting;
}

}  // namespace fftscope
