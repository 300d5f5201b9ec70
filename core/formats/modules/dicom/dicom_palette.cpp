#include "core/formats/modules/dicom/dicom_palette.hpp"

#include <fmt/format.h>

#include "core/formats/byte_order.hpp"

namespace fftscope {
namespace {

constexpr DicomTag red_descriptor{0x0028, 0x1101};
constexpr std::array<DicomTag, 3> tables{{{0x0028, 0x1201}, {0x0028, 0x1202}, {0x0028, 0x1203}}};

Index integer_from(std::uint64_t bits, int bytes, SampleType::Kind kind) {
  const Index range = Index{1} << 8 * bytes;
  const auto value = static_cast<Index>(bits);
  return kind == SampleType::Kind::signed_integer && 2 * value >= range ? value - range : value;
}

}  // namespace

std::optional<DicomPalette> DicomPalette::of(const DicomElements& top, SampleType index) {
  // The standard has all three descriptors give the same number of entries, first index and bits.
  const std::vector<double> descriptor = top.numbers(red_descriptor);
  if (descriptor.size() != 3 || !index.is_integer() || index.part_bytes > 2) return std::nullopt;
  const Index count = descriptor[0] == 0 ? 65536 : static_cast<Index>(descriptor[0]);
  DicomPalette palette;
  palette.index_ = index;
  palette.first_index_ = integer_from(static_cast<std::uint64_t>(descriptor[1]), 2, index.kind);
  for (const DicomTag tag : tables) {
    const std::string_view table = top.bytes(tag);
    // Some writers give each entry of 8 bits a word of its own.
    const Index width = descriptor[2] > 8 || std::ssize(table) >= 2 * count ? 2 : 1;
    if (std::ssize(table) < width * count) return std::nullopt;
    for (Index i = 0; i < count; ++i)
      palette.entries_.push_back(unsigned_from(table.substr(i * width, width), colour_type.big_endian));
  }
  return palette;
}

void DicomPalette::apply(std::span<const std::byte> indices, std::uint16_t* planes) const {
  const std::string_view bytes(reinterpret_cast<const char*>(indices.data()), indices.size());
  const int width = index_.part_bytes;
  const Index pixels = std::ssize(bytes) / width;
  const Index count = std::ssize(entries_) / 3;
  for (Index i = 0; i < pixels; ++i) {
    const Index index =
        integer_from(unsigned_from(bytes.substr(i * width, width), index_.big_endian), width, index_.kind);
    const Index entry = std::clamp<Index>(index - first_index_, 0, count - 1);
    for (Index colour = 0; colour < 3; ++colour)
      planes[colour * pixels + i] = entries_[colour * count + entry];
  }
}

std::string DicomPalette::digest() const {
  return fmt::format("{} from {}", digest_of(std::as_bytes(std::span(entries_))), first_index_);
}

}  // namespace fftscope
