#pragma once

#include "core/formats/byte_order.hpp"
#include "core/formats/input_file.hpp"

namespace fftscope {

/// How many bytes follow the chunks of a WAV file's first sound, such as samples that its header does not
/// count. libsndfile passes over them. Zero for a file of another format.
inline Index bytes_beyond_wav(const InputFile& file) {
  if (file.head().substr(0, 12).find("WAVE") != 8) return 0;
  const bool is_big_endian = file.head().starts_with("RIFX");
  bool has_samples = false;
  Index at = 12;
  while (at + 8 <= file.size()) {
    const std::string tag = file.text_at(at, 8);
    const std::string name = tag.substr(0, 4);
    const auto size = static_cast<Index>(unsigned_from(tag.substr(4), is_big_endian));
    // Programs append ID3 tags without regard to the chunks.
    if (name.starts_with("TAG") || name.starts_with("ID3")) return 0;
    const bool is_chunk = size <= file.size() - at - 8 &&
                          std::ranges::all_of(name, [](char c) { return c >= ' ' && c <= '~'; });
    if (has_samples && (!is_chunk || name == "data")) break;
    has_samples |= name == "data";
    at += 8 + size;
    // A chunk of an odd size should be padded, but not all are.
    if (size % 2 != 0 && at < file.size() && file.text_at(at, 1).front() == 0) ++at;
  }
  return std::max<Index>(0, file.size() - at);
}

}  // namespace fftscope
