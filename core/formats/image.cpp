#include "core/formats/image.hpp"

#include "core/formats/byte_order.hpp"
#include "core/formats/formats.hpp"
#include "core/system/module.hpp"
#include "core/view/render/scene.hpp"

namespace fftscope {
namespace {

const ImageCodecs& image_codecs() {
  return *static_cast<const ImageCodecs*>(
      module_symbol("opencv", "fftscope_image_codecs", "The library for PNG and JPEG files"));
}

/// What the segments before a JPEG's first scan show.
struct JpegHeader {
  explicit JpegHeader(std::string_view content) {
    if (!content.starts_with("\xFF\xD8")) return;
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(content[at]); };
    std::size_t segment = 2;
    while (segment + 4 <= content.size() && byte(segment) == 0xFF && byte(segment + 1) != 0xDA) {
      if (byte(segment + 1) == 0xE2 && content.substr(segment + 4).starts_with("MPF"))
        has_more_pictures = true;
      const bool is_fill = byte(segment + 1) == 0xFF;
      segment += is_fill ? 1 : 2 + big_endian_from(content.substr(segment + 2, 2));
    }
    // The segments can hold a whole thumbnail, and a phone may append a video, so only an end marker after
    // the first scan counts.
    is_unfinished = content.find("\xFF\xD9", segment) == std::string_view::npos;
  }

  /// libjpeg would fill what is missing with grey.
  bool is_unfinished = false;
  /// Cameras add previews and depth maps in this way, so such a file is still read.
  bool has_more_pictures = false;
};

/// The fields of a PNG's header that OpenCV does not respect.
struct PngHeader {
  explicit PngHeader(std::string_view content) {
    if (content.size() < 26 || !content.starts_with("\x89PNG")) return;
    longest_side = static_cast<Index>(
        std::max(big_endian_from(content.substr(16, 4)), big_endian_from(content.substr(20, 4))));
    if (content[25] == 0 && content[24] > 0 && content[24] < 8) grey_levels = 1 << content[24];
    for (std::size_t at = 8; at + 12 <= content.size() && content.substr(at + 4, 4) != "IDAT";
         at += 12 + big_endian_from(content.substr(at, 4))) {
      if (content.substr(at + 4, 4) == "acTL") is_animated = true;
    }
  }

  /// OpenCV stretches a few grey levels over 0 to 255.
  [[nodiscard]] Array stored_values(const Array& decoded) const {
    if (grey_levels == 0) return decoded;
    const auto level_at = [&](Index i) { return decoded[i].real() * (grey_levels - 1) / 255; };
    return Array::generate(decoded.shape(), float32, level_at).with_metadata(decoded.metadata());
  }

  Index longest_side = 0;
  int grey_levels = 0;
  bool is_animated = false;
};

bool is_animated_webp(std::string_view content) {
  return content.size() > 20 && content.substr(8, 8) == "WEBPVP8X" && (content[20] & 2) != 0;
}

}  // namespace

Array read_image(const InputFile& file, const Source& /*source*/) {
  const Storage bytes = file.bytes();
  const std::string_view content(reinterpret_cast<const char*>(bytes.get()), file.size());
  const JpegHeader jpeg(content);
  if (jpeg.is_unfinished) file.refuse_damaged("its last scan has no end");
  const PngHeader png(content);
  if (png.longest_side > 1'000'000)
    file.refuse("has a side of more than a million pixels, which libpng refuses: save it as TIFF or .npy");
  if (png.is_animated || is_animated_webp(content))
    file.refuse(
        "is an animation, of which OpenCV would read one frame at most: save it as a TIFF stack or .npy");
  const Array image = image_codecs().decode(std::as_bytes(std::span(content)));
  if (image.empty()) file.refuse_damaged("the image cannot be decoded");
  if (!jpeg.has_more_pictures) return png.stored_values(image);
  ArrayMetadata metadata = image.metadata();
  metadata.warnings.push_back(file.name() + " holds several pictures, and only the first was read.");
  return image.with_metadata(metadata);
}

void write_png(const std::string& path, const Array& array) {
  if (array.empty()) throw InputError(path + " cannot show an array with no elements: write .npy.");
  write_file(path, encode_png(picture_of(array)));
}

}  // namespace fftscope
