#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace fftscope {

inline constexpr bool is_big_endian_host = std::endian::native == std::endian::big;

/// The unsigned integer in these bytes. Of more than eight, only the lowest count.
constexpr std::uint64_t unsigned_from(std::string_view bytes, bool is_big_endian) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i)
    value = value << 8U | static_cast<unsigned char>(bytes[is_big_endian ? i : bytes.size() - 1 - i]);
  return value;
}

constexpr std::uint64_t little_endian_from(std::string_view bytes) { return unsigned_from(bytes, false); }
constexpr std::uint64_t big_endian_from(std::string_view bytes) { return unsigned_from(bytes, true); }

}  // namespace fftscope
