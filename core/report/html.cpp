#include "core/report/html.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/array/json_text.hpp"

namespace fftscope {

std::string html_escaped(std::string_view text) {
  // A file's name may be in any encoding. The page is UTF-8, so other bytes are replaced.
  using Json = nlohmann::json;
  const auto valid = Json::parse(json_text(Json(text))).get<std::string>();
  std::string result;
  for (const char c : valid)
    result += std::string_view("<>&\"'").find(c) != std::string_view::npos ? fmt::format("&#{};", int{c})
                                                                           : std::string(1, c);
  return result;
}

}  // namespace fftscope
