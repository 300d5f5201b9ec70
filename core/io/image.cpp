#include "core/io/image.hpp"

#include "core/engine/module.hpp"
#include "core/io/byte_order.hpp"
#include "core/io/formats.hpp"
#include "core/render/scene.hpp"

namespace fftscope {
namespace {

const ImageCodecs& image_codecs() {
  return *static_cast<const ImageCodecs*>(
      module_symbol("opencv", "fftscope_image_codecs", "The library for PNG and JPEG files"));
}

/// libjpeg would fill what is missing with grey. The segments before the first scan can hold a whole
/// thumbnail, and a phone may append a video, so only an end marker after that scan counts.
bool is_unfinished_jpeg(std::string_view content) {
  if (!content.starts_with("\xFF\xD8")) return false;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(content[at]); };
  std::size_t segment = 2;
  while (segment + 4 <= content.size() && byte(segment) == 0xFF && byte(segment + 1) != 0xDA) {
    const bool is_fill = byte(segment + 1) == 0xFF;
    segment += is_fill ? 1 : 2 + big_endian_from(content.substr(segment + 2, 2));
  }
  return content.find("\xFF\xD9", segment) == std::string_view::npos;
}

/// The fields of a PNG's header that OpenCV does not respect.
struct PngHeader {
  explicit PngHeader(std::string_view content) {
    if (content.size() < 26 || !content.starts_with("\x89PNG")) return;
    longest_side = static_cast<Index>(
        std::max(big_endian_from(content.substr(16, 4)), big_endian_from(content.substr(20, 4))));
    if (content[25] == 0 && content[24] > 0 && content[24] < 8) grey_levels = 1 << content[24];
  }

  /// OpenCV stretches a few grey levels over 0 to 255.
  [[nodiscard]] Array stored_values(const Array& decoded) const {
    if (grey_levels == 0) return decoded;
    const auto level_at = [&](Index i) { return decoded[i].real() * (grey_levels - 1) / 255; };
    return Array::generate(decoded.shape(), float32, level_at).with_meaning(decoded.meaning());
  }

  Index longest_side = 0;
  int grey_levels = 0;
};

}  // namespace

Array read_image(const InputFile& file, const Source& /*source*/) {
  const Storage bytes = file.bytes();
  const std::string_view content(reinterpret_cast<const char*>(bytes.get()), file.size());
  if (is_unfinished_jpeg(content)) file.refuse_damaged("its last scan has no end");
  const PngHeader png(content);
  if (png.longest_side > 1'000'000)
    file.refuse("has a side of more than a million pixels, which libpng refuses: save it as TIFF or .npy");
  const Array image = image_codecs().decode(std::as_bytes(std::span(content)));
  if (image.empty()) file.refuse_damaged("the image cannot be decoded");
  return png.stored_values(image);
}

void write_png(const std::string& path, const Array& array) {
  if (array.empty()) throw InputError(path + " cannot show an array with no elements: write .npy.");
  write_file(path, encode_png(picture_of(array)));
}

}  // namespace fftscope
