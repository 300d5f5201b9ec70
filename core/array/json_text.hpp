#pragma once

#include <string>

namespace fftscope {

/// A JSON value of nlohmann's as text, on one line unless `indent` is given. Bytes that are not UTF-8, as in
/// a Latin-1 file name, become U+FFFD.
template <class Json>
std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace fftscope
