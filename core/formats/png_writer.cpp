#include <png.h>

#include "core/array/error.hpp"
#include "core/formats/image.hpp"

namespace fftscope {

// OpenCV is optional, and a report must have pictures in every build.
std::string encode_png(const Raster& raster) {
  std::vector<png_byte> samples;
  samples.reserve(3 * raster.pixels.size());
  for (const Rgb pixel : raster.pixels) {
    for (const unsigned shift : {16U, 8U, 0U}) samples.push_back(pixel >> shift);
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(raster.width),
                  .height = static_cast<png_uint_32>(raster.height),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, samples.data(), 0, nullptr) == 0)
    throw InputError("A PNG cannot be that large: write .npy or .tif.");
  bytes.resize(size);
  return bytes;
}

}  // namespace fftscope
