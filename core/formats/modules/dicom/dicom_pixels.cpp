#include "core/formats/modules/dicom/dicom_pixels.hpp"

#include <fmt/format.h>
#include <gdcmImage.h>

#include <bit>
#include <cstring>

#include "core/formats/byte_order.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/modules/dicom/dicom_rle.hpp"
#include "core/system/library_messages.hpp"

namespace fftscope {
namespace {

constexpr DicomTag samples_per_pixel_tag{0x0028, 0x0002};
constexpr DicomTag photometric_interpretation{0x0028, 0x0004};
constexpr DicomTag planar_configuration{0x0028, 0x0006};
constexpr DicomTag number_of_frames{0x0028, 0x0008};
constexpr DicomTag rows_tag{0x0028, 0x0010};
constexpr DicomTag columns_tag{0x0028, 0x0011};
constexpr DicomTag bits_allocated{0x0028, 0x0100};
constexpr DicomTag bits_stored_tag{0x0028, 0x0101};
constexpr DicomTag high_bit_tag{0x0028, 0x0102};
constexpr DicomTag pixel_representation{0x0028, 0x0103};

DicomTag tag_of(DicomLayout::Pixels kind) {
  if (kind == DicomLayout::Pixels::integers) return {0x7FE0, 0x0010};
  return kind == DicomLayout::Pixels::floats ? DicomTag{0x7FE0, 0x0008} : DicomTag{0x7FE0, 0x0009};
}

bool is_uncompressed(const DicomLayout& layout) { return layout.offset || layout.is_deflated; }
bool needs_gdcm_codec(const DicomLayout& layout) { return !is_uncompressed(layout) && !layout.is_rle; }

std::string obstacle_to(const DicomPixels& pixels, const DicomElements& top) {
  const Index bits = top.count(bits_allocated);
  if (bits % 8 != 0 || !pixels.type.is_supported())
    return fmt::format("its pixels have {} bits, so export it with 8 or 16", bits);
  if (!needs_gdcm_codec(pixels.layout) && top.text(photometric_interpretation).ends_with("422"))
    return "its colours are subsampled, so export it as RGB";
  // JPEG and its kin hold the values themselves, and have no bits below them.
  const int highest = needs_gdcm_codec(pixels.layout) ? pixels.bits_stored : 8 * pixels.type.part_bytes;
  if (pixels.high_bit + 1 < pixels.bits_stored || pixels.high_bit >= highest)
    return fmt::format("its HighBit of {} does not fit its {} stored bits, so export it again",
                       pixels.high_bit, pixels.bits_stored);
  return {};
}

void refuse_other_amount(const InputFile& file, const DicomPixels& pixels) {
  const DicomLayout& layout = pixels.layout;
  Index held = layout.is_rle
                   ? std::ssize(layout.fragments)
                   : std::ranges::count(layout.fragments, true, &DicomLayout::Fragment::starts_a_picture);
  // Other codecs, such as video, are for GDCM to read or refuse.
  if (held == 0 && !layout.fragments.empty()) held = std::min(pixels.frames, file.size());
  // A further uncompressed frame does not keep the others from being read.
  if (is_uncompressed(layout)) held = std::min(pixels.frames, layout.bytes / pixels.frame_bytes());
  if (pixels.frames < 1 || held != pixels.frames)
    file.refuse_damaged(
        fmt::format("its header gives {} of {}, and it has {} pixels", counted(pixels.frames, "frame"),
                    format_shape({pixels.rows, pixels.columns}), held > pixels.frames ? "more" : "fewer"));
}

template <class Sample>
void keep_stored_bits(std::span<std::byte> bytes, const DicomPixels& pixels) {
  constexpr int width = 8 * sizeof(Sample);
  const int above = width - 1 - pixels.high_bit;
  const int unused = width - pixels.bits_stored;
  auto* samples = reinterpret_cast<Sample*>(bytes.data());
#pragma omp simd
  for (std::size_t i = 0; i < bytes.size() / sizeof(Sample); ++i)
    samples[i] = static_cast<Sample>(samples[i] << above) >> unused;
}

void keep_stored_bits(std::span<std::byte> bytes, const DicomPixels& pixels) {
  const auto keep_if_width_is = [&]<class Signed>(Signed /*example*/) {
    if (pixels.type.part_bytes != sizeof(Signed) || pixels.bits_stored == 8 * sizeof(Signed)) return;
    pixels.type.kind == SampleType::Kind::signed_integer
        ? keep_stored_bits<Signed>(bytes, pixels)
        : keep_stored_bits<std::make_unsigned_t<Signed>>(bytes, pixels);
  };
  keep_if_width_is(std::int8_t{});
  keep_if_width_is(std::int16_t{});
  keep_if_width_is(std::int32_t{});
  keep_if_width_is(std::int64_t{});
}

Storage swapped_pixels(const InputFile& file, const DicomLayout& layout, SampleType type) {
  const Index word = std::max(type.part_bytes, layout.has_words ? 2 : 1);
  Storage bytes = allocate_host(layout.bytes);
  file.read_at(*layout.offset, {bytes.get(), static_cast<std::size_t>(layout.bytes)});
  for (Index i = 0; i + word <= layout.bytes; i += word)
    std::reverse(bytes.get() + i, bytes.get() + i + word);
  return bytes;
}

Storage inflated_pixels(const InputFile& file, const DicomLayout& layout) {
  gdcm::Reader reader;
  const std::string_view inflated = parse_dicom(file, reader, true).bytes(tag_of(layout.pixels));
  Storage bytes = allocate_host(layout.bytes);
  inflated.copy(reinterpret_cast<char*>(bytes.get()), layout.bytes);
  return bytes;
}

/// GDCM's own ImageReader would do this too, but aborts on oddities in attributes that the pixels do not
/// need.
gdcm::Image image_in(const gdcm::File& file, const DicomPixels& pixels) {
  const DicomElements top(file.GetDataSet());
  gdcm::Image image;
  image.SetNumberOfDimensions(pixels.frames > 1 ? 3 : 2);
  image.SetDimension(0, pixels.columns);
  image.SetDimension(1, pixels.rows);
  if (pixels.frames > 1) image.SetDimension(2, pixels.frames);
  const bool is_colour = pixels.samples == 3;
  image.SetPixelFormat(gdcm::PixelFormat(is_colour ? 3 : 1, 8 * pixels.type.part_bytes, pixels.bits_stored,
                                         pixels.high_bit,
                                         pixels.type.kind == SampleType::Kind::signed_integer ? 1 : 0));
  const auto photometric =
      gdcm::PhotometricInterpretation::GetPIType(top.text(photometric_interpretation).c_str());
  image.SetPhotometricInterpretation(is_colour ? photometric : gdcm::PhotometricInterpretation::MONOCHROME2);
  image.SetTransferSyntax(file.GetHeader().GetDataSetTransferSyntax());
  if (is_colour && top.count(planar_configuration) == 1) image.SetPlanarConfiguration(1);
  image.SetDataElement(file.GetDataSet().GetDataElement(gdcm::Tag(0x7FE0, 0x0010)));
  return image;
}

/// All frames of a file in JPEG or one of its kin, with the samples of each pixel together.
Storage decoded_pixels(const InputFile& file, const DicomPixels& pixels) {
  gdcm::Reader reader;
  parse_dicom(file, reader, true);
  const Index size = pixels.frame_bytes() * pixels.frames;
  require_memory(2.0 * size, "Reading " + file.name());
  Storage bytes = allocate_host(size);
  const gdcm::Image image = image_in(reader.GetFile(), pixels);
  bool is_read = false;
  try {
    is_read = static_cast<Index>(image.GetBufferLength()) == size &&
              image.GetBuffer(reinterpret_cast<char*>(bytes.get()));
  } catch (const gdcm::Exception&) {
    is_read = false;
  }
  if (!is_read) file.refuse("has pixels that GDCM cannot unpack: export it uncompressed");
  if (image.GetPlanarConfiguration() == 0) return bytes;
  const Index samples = pixels.samples;
  const Index plane = pixels.rows * pixels.columns;
  const Index sample_bytes = pixels.type.bytes();
  Storage together = allocate_host(size);
  for (Index i = 0; i < size / sample_bytes; ++i) {
    const Index from = (i / samples / plane * samples + i % samples) * plane + i / samples % plane;
    std::memcpy(together.get() + i * sample_bytes, bytes.get() + from * sample_bytes, sample_bytes);
  }
  return together;
}

}  // namespace

DicomPixels::DicomPixels(const InputFile& file, const DicomElements& top, DicomLayout found)
    : layout(std::move(found)),
      frames(to_integer(top.text(number_of_frames)).value_or(1)),
      rows(top.count(rows_tag)),
      columns(top.count(columns_tag)),
      samples(std::max<Index>(1, top.count(samples_per_pixel_tag))),
      has_planes(is_uncompressed(layout) && top.count(planar_configuration) == 1) {
  using enum DicomLayout::Pixels;
  for (const auto kind : {integers, floats, doubles}) {
    if (!layout.is_deflated || !top.has(tag_of(kind))) continue;
    layout.pixels = kind;
    layout.bytes = std::ssize(top.bytes(tag_of(kind)));
  }
  if (rows == 0 || columns == 0) file.refuse_damaged("it has pixels, but no rows or columns");
  type = {top.count(pixel_representation) == 1 ? SampleType::Kind::signed_integer
                                               : SampleType::Kind::unsigned_integer,
          static_cast<int>(top.count(bits_allocated) / 8)};
  if (layout.pixels != integers) type = {SampleType::Kind::floating, layout.pixels == floats ? 4 : 8};
  type.big_endian = needs_gdcm_codec(layout) && is_big_endian_host;
  const int width = 8 * type.part_bytes;
  bits_stored = static_cast<int>(top.count(bits_stored_tag));
  // A value that fills its sample can lie only one way, whatever HighBit says.
  if (!type.is_integer() || bits_stored == 0 || bits_stored > width) bits_stored = width;
  high_bit = bits_stored == width ? width - 1 : static_cast<int>(top.number(high_bit_tag, bits_stored - 1));
  obstacle = obstacle_to(*this, top);
  if (obstacle.empty()) refuse_other_amount(file, *this);
}

std::string DicomPixels::spare_bytes(const InputFile& file, const DicomElements& top) const {
  // An odd length is always padded.
  const Index used = (frames * frame_bytes() + 1) / 2 * 2;
  if (layout.bytes <= used) return {};
  return layout.offset ? file.text_at(*layout.offset + used, layout.bytes - used)
                       : std::string(top.bytes(tag_of(layout.pixels)).substr(used));
}

bool DicomPixels::read(const InputFile& file,
                       const std::function<void(Index, std::span<const std::byte>)>& take) const {
  const Index bytes = frame_bytes();
  Storage all;
  bool is_intact = true;
  if (needs_gdcm_codec(layout)) {
    const LibraryMessages messages;
    all = decoded_pixels(file, *this);
    is_intact = !reports_corrupt_jpeg(messages.text());
  }
  if (layout.is_deflated) all = inflated_pixels(file, layout);
  if (layout.offset && layout.is_big_endian) all = swapped_pixels(file, layout, type);
  parallel_for(frames, 1, [&](Index frame, Index /*end*/) {
    const Storage own = all ? Storage(all, all.get() + frame * bytes) : allocate_host(bytes);
    const std::span<std::byte> values(own.get(), bytes);
    if (!all && layout.offset) {
      file.read_at(*layout.offset + frame * bytes, values);
    } else if (!all) {
      const DicomLayout::Fragment& fragment = layout.fragments[frame];
      unpack_rle(file, file.text_at(fragment.offset, fragment.bytes), samples, type.bytes(), values);
    }
    keep_stored_bits(values, *this);
    take(frame, values);
  });
  return is_intact;
}

}  // namespace fftscope
