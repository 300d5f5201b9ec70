#include "core/io/image.hpp"

#include "core/engine/module.hpp"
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
    segment += is_fill ? 1 : 2 + 256 * byte(segment + 2) + byte(segment + 3);
  }
  return content.find("\xFF\xD9", segment) == std::string_view::npos;
}

}  // namespace

Array read_image(const InputFile& file, const Source& /*source*/) {
  const Storage bytes = file.bytes();
  const std::string_view content(reinterpret_cast<const char*>(bytes.get()), file.size());
  if (is_unfinished_jpeg(content)) file.refuse_damaged("its last scan has no end");
  Array image = image_codecs().decode(std::as_bytes(std::span(content)));
  if (image.empty()) file.refuse_damaged("the image cannot be decoded");
  return image;
}

std::string encode_png(const Raster& raster) { return image_codecs().encode_png(raster); }

void write_png(const std::string& path, const Array& array) {
  if (array.empty()) throw InputError(path + " cannot show an array with no elements: write .npy.");
  write_file(path, encode_png(picture_of(array)));
}

}  // namespace fftscope
