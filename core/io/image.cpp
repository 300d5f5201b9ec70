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

}  // namespace

Array read_image(const InputFile& file, const Source& /*source*/) {
  const Storage bytes = file.bytes();
  const std::string_view content(reinterpret_cast<const char*>(bytes.get()), file.size());
  // libjpeg would fill what is missing with grey.
  if (content.starts_with("\xFF\xD8") &&
      content.find("\xFF\xD9", content.rfind("\xFF\xDA")) == std::string_view::npos) {
    file.refuse_damaged("its last scan has no end");
  }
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
