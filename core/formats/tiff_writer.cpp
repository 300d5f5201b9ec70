#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/capture/metadata_json.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/picture_tags.hpp"
#include "core/formats/tiff_file.hpp"
#include "core/formats/tiff_series.hpp"

namespace fftscope {
namespace {

/// A TIFF's description is ASCII. What has a tag of its own is left to that, which other programs may change.
std::string ascii_metadata(ArrayMetadata metadata) {
  std::erase_if(metadata.attributes, [](const Attribute& attribute) {
    return attribute.name == PictureTags::orientation_name || attribute.name == georeference_name ||
           (attribute.name == PictureTags::photometric_name && attribute.text == PictureTags::white_is_zero);
  });
  return nlohmann::json::parse(metadata_to_json(metadata)).dump(-1, ' ', true);
}

template <class Number>
void set_tag_numbers(TIFF* out, std::uint32_t tag, std::string_view text) {
  std::vector<Number> numbers;
  for (const std::string& word : split(text, ' ')) {
    const double number = to_number(word).value_or(0);
    numbers.push_back(
        static_cast<Number>(std::is_integral_v<Number> ? std::clamp(number, 0.0, 65535.0) : number));
  }
  TIFFSetField(out, tag, static_cast<std::uint32_t>(numbers.size()), numbers.data());
}

void set_geotiff_tags(TIFF* out, const Attribute& georeference) {
  const std::string lines = "\n" + georeference.text;
  for (const auto& [tag, type] : geotiff_tags) {
    const std::string values(text_after(lines, fmt::format("\n{} ", tag), "\n"));
    if (values.empty()) continue;
    // libtiff knows none of them, and forgets them again after each page.
    const bool is_text = type == TIFF_ASCII;
    const auto count = static_cast<short>(is_text ? TIFF_VARIABLE : TIFF_VARIABLE2);
    const TIFFFieldInfo field{tag,
                              count,
                              count,
                              type,
                              FIELD_CUSTOM,
                              1,
                              static_cast<unsigned char>(!is_text),
                              const_cast<char*>("GeoTIFF")};
    TIFFMergeFieldInfo(out, &field, 1);
    if (is_text) TIFFSetField(out, tag, values.c_str());
    if (type == TIFF_SHORT) set_tag_numbers<std::uint16_t>(out, tag, values);
    if (type == TIFF_DOUBLE) set_tag_numbers<double>(out, tag, values);
  }
}

bool is_white_at_zero(const Array& array) {
  const Attribute* model = find_attribute(array, PictureTags::photometric_name);
  return model != nullptr && (model->text == PictureTags::white_is_zero || model->text == "MONOCHROME1");
}

/// Where other programs look for the size of a pixel, and for which way is up.
void set_geometry_tags(TIFF* out, const Array& array) {
  if (const Attribute* orientation = find_attribute(array, PictureTags::orientation_name))
    TIFFSetField(out, TIFFTAG_ORIENTATION, static_cast<int>(to_integer(orientation->text).value_or(1)));
  // An array that was given another shape has lost its labels, and the place no longer fits it.
  if (const Attribute* place = find_attribute(array, georeference_name);
      place != nullptr && !array.metadata().labels.empty())
    set_geotiff_tags(out, *place);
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
    TIFFSetField(out, TIFFTAG_PHOTOMETRIC,
                 is_white_at_zero(array) ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK);
    set_geometry_tags(out, array);
    if (page == 0) TIFFSetField(out, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    if (TIFFWriteRawStrip(out, 0, array.storage().get() + page * page_bytes, page_bytes) != page_bytes ||
        TIFFWriteDirectory(out) == 0)
      refuse_write(path);
  }
  file.commit();
}

}  // namespace fftscope
