#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/capture/metadata_json.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/tiff_file.hpp"

namespace fftscope {
namespace {

/// A TIFF's description is ASCII. The orientation has a tag of its own, which other programs may change.
std::string ascii_metadata(ArrayMetadata metadata) {
  std::erase_if(metadata.attributes, [](const Attribute& attribute) {
    return attribute.name == PictureMeaning::orientation_name;
  });
  return nlohmann::json::parse(metadata_to_json(metadata)).dump(-1, ' ', true);
}

/// Where other programs look for the size of a pixel, and for which way is up.
void set_geometry_tags(TIFF* out, const Array& array) {
  if (const Attribute* orientation = find_attribute(array, PictureMeaning::orientation_name))
    TIFFSetField(out, TIFFTAG_ORIENTATION, static_cast<int>(to_integer(orientation->text).value_or(1)));
  if (array.rank() < 2) return;
  const auto per_centimetre = [&](int axis) {
    const AxisLabel label = array.metadata().label(axis);
    return units_per_metre(label.unit).value_or(0) / 100 / label.spacing.value_or(HUGE_VAL);
  };
  const double across = per_centimetre(array.rank() - 1);
  const double down = per_centimetre(array.rank() - 2);
  // The tags are fractions of two 32-bit integers.
  if (!(std::min(across, down) > 1e-6 && std::max(across, down) < UINT32_MAX)) return;
  TIFFSetField(out, TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
  TIFFSetField(out, TIFFTAG_XRESOLUTION, across);
  TIFFSetField(out, TIFFTAG_YRESOLUTION, down);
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
    set_geometry_tags(out, array);
    if (page == 0) TIFFSetField(out, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    if (TIFFWriteRawStrip(out, 0, array.storage().get() + page * page_bytes, page_bytes) != page_bytes ||
        TIFFWriteDirectory(out) == 0)
      refuse_write(path);
  }
  file.commit();
}

}  // namespace fftscope
