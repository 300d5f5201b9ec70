#include "core/formats/tiff_pages.hpp"

#include <fmt/ranges.h>

#include <cstring>
#include <pugixml.hpp>
#include <set>

#include "core/formats/picture_tags.hpp"
#include "core/formats/tiff_file.hpp"

namespace fftscope {
namespace {

SampleType tiff_sample_type(int format, int bits) {
  const bool complex = format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP;
  SampleType sample{SampleType::Kind::unsigned_integer, (bits + 7) / 8 / (complex ? 2 : 1),
                    complex ? Field::complex : Field::real};
  if (format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_COMPLEXINT)
    sample.kind = SampleType::Kind::signed_integer;
  if (format == SAMPLEFORMAT_IEEEFP || format == SAMPLEFORMAT_COMPLEXIEEEFP)
    sample.kind = SampleType::Kind::floating;
  return sample;
}

/// Empty for a ramp from black to white, which changes nothing.
std::string tiff_palette(const TiffFile& tiff) {
  const int bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  std::uint16_t* red = nullptr;
  std::uint16_t* green = nullptr;
  std::uint16_t* blue = nullptr;
  if (bits < 1 || bits > 16 || TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0)
    return {};
  const int last = (1 << bits) - 1;
  // Programs widen eight bits to sixteen in different ways, so only the upper ones count.
  std::vector<std::uint8_t> colours;
  bool is_ramp = true;
  for (int i = 0; i <= last; ++i) {
    for (const std::uint16_t* levels : {red, green, blue}) {
      colours.push_back(levels[i] >> 8U);
      is_ramp &= colours.back() == Index{i} * 65535 / last >> 8;
    }
  }
  return is_ramp ? "" : digest_of(std::as_bytes(std::span(colours)));
}

std::string tiff_photometric(const TiffFile& tiff) {
  std::uint16_t kind = PHOTOMETRIC_MINISBLACK;
  TIFFGetField(tiff.get(), TIFFTAG_PHOTOMETRIC, &kind);
  std::string name = kind == PHOTOMETRIC_MINISWHITE ? PictureTags::white_is_zero : "";
  // YCbCr is read as RGB, and a palette is an attribute of its own.
  if (kind > PHOTOMETRIC_PALETTE && kind != PHOTOMETRIC_YCBCR) name = std::to_string(kind);
  std::uint16_t count = 0;
  std::uint16_t* extra = nullptr;
  TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &extra);
  return count > 0 && *extra == EXTRASAMPLE_ASSOCALPHA ? name + " premultiplied" : name;
}

/// GDAL's marker of missing values, and the scale, offset and unit among its other notes.
std::string gdal_calibration(const TiffFile& tiff) {
  const std::string_view marker = tiff.bytes(TIFFTAG_GDAL_NODATA);
  std::string calibration(marker.substr(0, marker.find('\0')));
  const std::string_view xml = tiff.bytes(TIFFTAG_GDAL_METADATA);
  if (xml.empty()) return calibration;
  pugi::xml_document notes;
  notes.load_buffer(xml.data(), xml.size());
  for (const pugi::xml_node item : notes.document_element().children("Item")) {
    const std::string_view role = item.attribute("role").value();
    if (role == "scale" || role == "offset" || role == "unittype")
      calibration += fmt::format(" {}{}={}", role, item.attribute("sample").value(), item.child_value());
  }
  return calibration;
}

template <class Number>
std::string tag_numbers(std::string_view bytes) {
  std::vector<Number> numbers(divide_up(std::ssize(bytes), sizeof(Number)));
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  return fmt::format("{}", fmt::join(numbers, " "));
}

std::string georeference_of(const TiffFile& tiff) {
  std::string lines;
  for (const auto& [tag, type] : geotiff_tags) {
    const std::string_view bytes = tiff.bytes(tag);
    if (bytes.empty()) continue;
    std::string values(bytes.substr(0, bytes.find('\0')));
    std::ranges::replace_if(
        values, [](unsigned char c) { return c < ' ' || c > '~'; }, ' ');
    if (type != TIFF_ASCII)
      values = type == TIFF_SHORT ? tag_numbers<std::uint16_t>(bytes) : tag_numbers<double>(bytes);
    lines += fmt::format("{} {}\n", tag, values);
  }
  return lines;
}

std::vector<Attribute> tiff_attributes(const TiffFile& tiff) {
  std::vector<Attribute> attributes =
      PictureTags{tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION), tiff_photometric(tiff), tiff_palette(tiff),
                  tiff.bytes(TIFFTAG_ICCPROFILE), gdal_calibration(tiff)}
          .attributes();
  if (const std::string place = georeference_of(tiff); !place.empty())
    attributes.push_back({georeference_name, place});
  return attributes;
}

double tiff_resolution_unit(const TiffFile& tiff) {
  const auto unit = tiff.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
  const double per_inch = tiff.field<float>(TIFFTAG_XRESOLUTION) * (unit == RESUNIT_CENTIMETER ? 2.54 : 1);
  if (unit == RESUNIT_NONE || is_customary_resolution(per_inch)) return 0;
  return unit == RESUNIT_CENTIMETER ? 10 : 25.4;
}

TiffPage current_page(const InputFile& file, const TiffFile& tiff) {
  const int bits = tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  const char* description = tiff.field<char*>(TIFFTAG_IMAGEDESCRIPTION);
  const auto photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
  TiffPage page{
      .offset = TIFFCurrentDirOffset(tiff.get()),
      .shape = {tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
                tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH), tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)},
      .bits = bits,
      .type = tiff_sample_type(tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits),
      .is_colour = photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR,
      .has_planes = tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
      .is_reduced = (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0,
      .description = description != nullptr ? description : "",
      .resolution = {tiff.field<float>(TIFFTAG_YRESOLUTION), tiff.field<float>(TIFFTAG_XRESOLUTION)},
      .resolution_unit = tiff_resolution_unit(tiff),
      .attributes = std::make_shared<const std::vector<Attribute>>(tiff_attributes(tiff))};
  if (element_count(page.shape) == 0) file.refuse_damaged("a page has no pixels");
  return page;
}

}  // namespace

TiffPages pages_of(const InputFile& file, const TiffFile& tiff) {
  if (tiff.get() == nullptr) file.refuse_damaged(tiff.complaint());
  TiffPages pages;
  std::set<std::uint64_t> seen;
  std::vector<std::uint64_t> sub_directories;
  const auto add_chain = [&](std::vector<TiffPage>& chain) {
    while (seen.insert(TIFFCurrentDirOffset(tiff.get())).second) {
      TiffPage& page = chain.emplace_back(current_page(file, tiff));
      if (*page.attributes == *chain.front().attributes) page.attributes = chain.front().attributes;
      std::uint16_t count = 0;
      std::uint64_t* offsets = nullptr;
      if (TIFFGetField(tiff.get(), TIFFTAG_SUBIFD, &count, &offsets) != 0)
        std::copy_n(offsets, count, std::back_inserter(sub_directories));
      if (TIFFLastDirectory(tiff.get()) != 0) return;
      if (TIFFReadDirectory(tiff.get()) == 0) file.refuse_damaged("a page is missing");
    }
  };
  add_chain(pages.main);
  for (std::size_t i = 0; i < sub_directories.size(); ++i) {  // It grows meanwhile.
    if (sub_directories[i] == 0 || seen.contains(sub_directories[i])) continue;
    if (TIFFSetSubDirectory(tiff.get(), sub_directories[i]) == 0) file.refuse_damaged("a sub-IFD is missing");
    add_chain(pages.subordinate);
  }
  if (tiff.lost_a_tag()) file.refuse_damaged("a tag lies beyond its end");
  return pages;
}

std::optional<Attribute> reduced_images_of(const InputFile& file, const TiffFile& tiff,
                                           const TiffPages& pages) {
  std::string digests;
  Index unread = file.size();  // Pages that share their bytes must not multiply the work.
  for (const std::vector<TiffPage>* chain : {&pages.main, &pages.subordinate}) {
    for (const TiffPage& page : *chain) {
      if (!page.is_reduced || TIFFSetSubDirectory(tiff.get(), page.offset) == 0) continue;
      const std::uint32_t count =
          (TIFFIsTiled(tiff.get()) != 0 ? TIFFNumberOfTiles : TIFFNumberOfStrips)(tiff.get());
      for (std::uint32_t i = 0; i < count && unread > 0; ++i) {
        const Index start = std::min<std::uint64_t>(TIFFGetStrileOffset(tiff.get(), i), file.size());
        const std::string bytes = file.text_at(
            start, std::min<std::uint64_t>(TIFFGetStrileByteCount(tiff.get(), i), file.size() - start));
        unread -= std::max<Index>(1, std::ssize(bytes));
        digests += digest_of(bytes);
      }
    }
  }
  if (digests.empty()) return std::nullopt;
  return Attribute{"reduced images", digest_of(digests)};
}

}  // namespace fftscope
