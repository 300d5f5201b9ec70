#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/capture/metadata_json.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/tiff_file.hpp"

namespace fftscope {
namespace {

/// A TIFF's description is ASCII.
std::string ascii_metadata(const ArrayMetadata& metadata) {
  return nlohmann::json::parse(metadata_to_json(metadata)).dump(-1, ' ', true);
}

}  // namespace

void write_tiff(const std::string& path, const Array& array) {
  const Index width = array.shape().back();
  const Index height = array.rank() > 1 ? array.shape()[array.rank() - 2] : 1;
  if (array.empty() || std::max(width, height) > INT32_MAX) {
    throw InputError(
        fmt::format("{} cannot hold an array of {}: write .npy or .h5.", path, format_shape(array.shape())));
  }
  const Index pages = array.size() / (width * height);
  const Index page_bytes = width * height * array.type().bytes();
  const std::string description =
      fmt::format(R"({{"shape": [{}], "{}": {}}})", fmt::join(array.shape(), ", "), metadata_attribute,
                  ascii_metadata(array.metadata()));

  OutputFile file(path);
  const TiffFile tiff(file.path(), pages * (page_bytes + 256) > INT32_MAX ? "w8" : "w");
  TIFF* out = tiff.get();
  if (out == nullptr) refuse_write(path);
  for (Index page = 0; page < pages; ++page) {
    TIFFSetField(out, TIFFTAG_IMAGEWIDTH, static_cast<std::uint32_t>(width));
    TIFFSetField(out, TIFFTAG_IMAGELENGTH, static_cast<std::uint32_t>(height));
    TIFFSetField(out, TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(height));
    TIFFSetField(out, TIFFTAG_BITSPERSAMPLE, 8 * array.type().bytes());
    TIFFSetField(out, TIFFTAG_SAMPLEFORMAT,
                 array.is_complex() ? SAMPLEFORMAT_COMPLEXIEEEFP : SAMPLEFORMAT_IEEEFP);
    TIFFSetField(out, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (page == 0) TIFFSetField(out, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    if (TIFFWriteRawStrip(out, 0, array.storage().get() + page * page_bytes, page_bytes) != page_bytes ||
        TIFFWriteDirectory(out) == 0)
      refuse_write(path);
  }
  file.commit();
}

}  // namespace fftscope
