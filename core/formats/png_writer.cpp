#include <zlib.h>

#include "core/array/error.hpp"
#include "core/formats/image.hpp"

namespace fftscope {
namespace {

std::string big_endian_word(std::uint32_t value) {
  return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U), static_cast<char>(value >> 8U),
          static_cast<char>(value)};
}

std::string png_chunk(const std::string& type, std::string_view data) {
  const std::string body = type + std::string(data);
  return big_endian_word(data.size()) + body +
         big_endian_word(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

}  // namespace

// OpenCV is optional, and a report must have pictures in every build.
std::string encode_png(const Raster& raster) {
  constexpr int longest_side = 1'000'000;  // libpng reads no more.
  std::vector<Bytef> rows;
  for (std::size_t i = 0; i < raster.pixels.size(); ++i) {
    if (i % raster.width == 0) rows.push_back(0);  // The row is not filtered.
    for (const unsigned shift : {16U, 8U, 0U}) rows.push_back(raster.pixels[i] >> shift);
  }
  uLongf size = compressBound(rows.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, rows.data(), rows.size(), Z_BEST_SPEED) !=
          Z_OK ||
      size > INT32_MAX || std::max(raster.width, raster.height) > longest_side)
    throw InputError("A PNG cannot be that large: write .npy or .tif.");
  const std::string eight_bit_rgb{8, 2, 0, 0, 0};
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR", big_endian_word(raster.width) + big_endian_word(raster.height) + eight_bit_rgb) +
         png_chunk("IDAT", {packed.data(), size}) + png_chunk("IEND", {});
}

}  // namespace fftscope
