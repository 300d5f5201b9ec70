#include "core/system/terminal_text.hpp"

#include <fmt/format.h>

#include <bit>

namespace fftscope {
namespace {

struct Character {
  std::uint32_t code = 0;
  /// Zero if the text does not start with a character.
  std::size_t bytes = 0;
};

Character first_character(std::string_view utf8) {
  const auto lead = static_cast<unsigned char>(utf8.front());
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) return {lead, 1};
  if (bytes == 1 || bytes > 4 || bytes > utf8.size()) return {};
  std::uint32_t code = lead & (0x7FU >> bytes);
  for (const unsigned char next : utf8.substr(1, bytes - 1)) {
    if (std::countl_one(next) != 1) return {};
    code = code << 6U | (next & 0x3FU);
  }
  return code < 0x80 ? Character() : Character{code, bytes};
}

bool controls_terminal(std::uint32_t code) {
  const bool is_control = (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0);
  const bool reorders_text = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return is_control || reorders_text;
}

}  // namespace

std::string terminal_text(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (bytes == 0) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (controls_terminal(code)) {
      result += fmt::format("\\u{:04x}", code);
    } else {
      result += text.substr(0, bytes);
    }
    text.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  return result;
}

}  // namespace fftscope
