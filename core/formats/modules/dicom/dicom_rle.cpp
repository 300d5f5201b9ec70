#include "core/formats/modules/dicom/dicom_rle.hpp"

#include <fmt/format.h>

#include "core/array/words.hpp"
#include "core/formats/byte_order.hpp"

namespace fftscope {
namespace {

constexpr Index header_bytes = 64;
constexpr Index most_segments = 15;
constexpr Index longest_run = 128;

/// Writes the first `count` bytes of a segment `stride` apart, and returns how many it holds.
Index unpack_segment(std::string_view packed, std::byte* target, Index stride, Index count) {
  Index done = 0;
  while (packed.size() >= 2) {
    const Index code = static_cast<unsigned char>(packed.front());
    packed.remove_prefix(1);
    if (code == longest_run) continue;
    const bool repeats = code > longest_run;
    const Index run = repeats ? 257 - code : std::min(code + 1, std::ssize(packed));
    for (Index i = 0; i < std::min(run, count - done); ++i)
      target[(done + i) * stride] = static_cast<std::byte>(packed[repeats ? 0 : i]);
    packed.remove_prefix(repeats ? 1 : run);
    done += run;
  }
  return done;
}

}  // namespace

void unpack_rle(const InputFile& file, std::string_view packed, Index samples_per_pixel, Index sample_bytes,
                std::span<std::byte> frame) {
  if (std::ssize(packed) < header_bytes) file.refuse_damaged("an RLE frame ends inside its header");
  const auto field = [&](Index number) {
    return static_cast<Index>(little_endian_from(packed.substr(4 * number, 4)));
  };
  // There is a segment for each byte of each sample, the most significant first.
  const Index segments = samples_per_pixel * sample_bytes;
  if (field(0) != segments || segments > most_segments)
    file.refuse_damaged(
        fmt::format("an RLE frame has {}, and its pixels need {}", counted(field(0), "segment"), segments));
  const Index pixels = std::ssize(frame) / segments;
  for (Index segment = 0; segment < segments; ++segment) {
    const Index begin = field(1 + segment);
    const Index end = segment + 1 < segments ? field(2 + segment) : std::ssize(packed);
    if (begin < header_bytes || begin > end || end > std::ssize(packed))
      file.refuse_damaged("an RLE segment lies outside its frame");
    const Index byte = segment / sample_bytes * sample_bytes + sample_bytes - 1 - segment % sample_bytes;
    const Index held = unpack_segment(packed.substr(begin, end - begin), &frame[byte], segments, pixels);
    // Some writers pad a segment with one more run.
    if (held < pixels || held > pixels + longest_run)
      file.refuse_damaged(
          fmt::format("an RLE segment holds {}, and a frame has {}", counted(held, "pixel"), pixels));
  }
}

}  // namespace fftscope
