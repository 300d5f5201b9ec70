#include "core/formats/image_layout.hpp"

#include <zlib.h>

#include "core/formats/byte_order.hpp"
#include "core/formats/file_axes.hpp"
#include "core/formats/picture_tags.hpp"

namespace fftscope {
namespace {

using namespace std::string_view_literals;

/// Like substr, but a start beyond the end gives an empty view.
std::string_view part_of(std::string_view bytes, Index first,
                         Index count = std::numeric_limits<Index>::max()) {
  return bytes.substr(std::min(first, std::ssize(bytes)), count);
}

Index big_number(std::string_view bytes, Index first, Index count) {
  return static_cast<Index>(big_endian_from(part_of(bytes, first, count)));
}

Index little_number(std::string_view bytes, Index first, Index count) {
  return static_cast<Index>(little_endian_from(part_of(bytes, first, count)));
}

/// EXIF data is laid out like a TIFF, and the orientation is a tag of its first directory.
int exif_orientation(std::string_view exif) {
  constexpr Index orientation_tag = 0x112;
  constexpr Index entry_bytes = 12;
  if (exif.starts_with("Exif\0\0"sv)) exif.remove_prefix(6);
  const auto number = exif.starts_with("MM") ? big_number : little_number;
  const Index directory = number(exif, 4, 4);
  for (Index i = 0; i < number(exif, directory, 2); ++i) {
    const std::string_view entry = part_of(exif, directory + 2 + i * entry_bytes, entry_bytes);
    if (entry.empty()) break;
    // Some cameras write 0 for a picture that needs no turning.
    if (number(entry, 0, 2) == orientation_tag)
      return static_cast<int>(std::clamp<Index>(number(entry, 8, number(entry, 2, 2) == 4 ? 4 : 2), 1, 9));
  }
  return 1;
}

/// How many pixels go to a unit, across and down.
struct PixelDensity {
  void add_to(std::vector<Attribute>& attributes) const {
    const bool is_stated = across > 0 && down > 0;
    // Each format rounds to whole pixels in a unit of its own.
    constexpr double rounding = 0.002;
    const double aspect = is_stated ? static_cast<double>(down) / static_cast<double>(across) : 1;
    attributes.push_back({"pixel aspect ratio", "", {aspect}, rounding * aspect});
    const double per_inch = static_cast<double>(across) * units_per_inch;
    if (is_stated && per_inch > 0 && !is_customary_resolution(per_inch) &&
        !is_customary_resolution(std::round(per_inch)))
      attributes.push_back({"resolution", "", {per_inch}, rounding * per_inch});
  }

  Index across = 0;
  Index down = 0;
  /// Zero if only their ratio is known.
  double units_per_inch = 0;
};

constexpr double metres_per_inch = 0.0254;

PixelDensity jfif_density(std::string_view segment) {
  constexpr std::array units_per_inch{0.0, 1.0, 2.54, 0.0};
  return {big_number(segment, 8, 2), big_number(segment, 10, 2),
          units_per_inch.at(std::min<Index>(3, big_number(segment, 7, 1)))};
}

/// A JPEG is a row of segments, each behind a marker, and in a scan no 0xFF is followed by a marker's code.
/// Segments can hold a whole thumbnail, and a phone may append a video, so the end is found by walking them.
ImageLayout jpeg_layout(std::string_view content) {
  ImageLayout layout{.end = std::ssize(content) + 1};
  PictureTags tags;
  PixelDensity density;
  std::string profile;
  for (std::size_t at = content.find('\xFF', 2); at < content.size() - 1; at = content.find('\xFF', at + 1)) {
    const auto code = static_cast<unsigned char>(content[at + 1]);
    if (code == 0xD9) {
      // Cameras pad their files to whole blocks.
      const bool is_padded = content.find_first_not_of("\0\xFF"sv, at + 2) == std::string_view::npos;
      layout.end = static_cast<Index>(is_padded ? content.size() : at + 2);
      break;
    }
    if (code < 0xC0 || code == 0xFF || (code >= 0xD0 && code <= 0xD8)) continue;
    const Index length = std::max<Index>(2, big_number(content, at + 2, 2));
    const std::string_view body = part_of(content, at + 4, length - 2);
    if (code == 0xE0 && body.starts_with("JFIF\0"sv)) density = jfif_density(body);
    if (code == 0xE1 && body.starts_with("Exif\0"sv)) tags.orientation = exif_orientation(body);
    if (code == 0xE2 && body.starts_with("ICC_PROFILE\0"sv)) profile += part_of(body, 14);
    at += 1 + length;
  }
  tags.colour_profile = profile;
  layout.attributes = tags.attributes();
  density.add_to(layout.attributes);
  return layout;
}

/// An iCCP chunk has a name and two zeros before the compressed profile.
std::string png_colour_profile(std::string_view chunk) {
  const std::string_view packed = part_of(chunk, static_cast<Index>(chunk.find('\0') + 2));
  uLongf size = std::min<std::size_t>(1000 * packed.size(), 1 << 24);
  std::string profile(size, '\0');
  uncompress(reinterpret_cast<Bytef*>(profile.data()), &size, reinterpret_cast<const Bytef*>(packed.data()),
             packed.size());
  return profile.substr(0, size);
}

/// OpenCV applies the palette, and of transparent colours all but a grey one.
ImageLayout png_layout(std::string_view content) {
  const bool is_grey = big_number(content, 25, 1) == 0;
  const Index bits = big_number(content, 24, 1);
  ImageLayout layout{.end = std::ssize(content),
                     .longest_side = std::max(big_number(content, 16, 4), big_number(content, 20, 4)),
                     .grey_levels = is_grey && bits > 0 && bits < 8 ? 1 << bits : 0};
  PictureTags tags;
  PixelDensity density;
  std::string_view packed_profile;
  std::string calibration;
  // A file that states neither is taken for sRGB. Programs round these numbers differently.
  Attribute gamma{"gamma", "", {0.45455}, 0.003};
  Attribute primaries{"chromaticities", "", {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06}, 0.001};
  const auto set_numbers = [](Attribute& attribute, std::string_view chunk) {
    for (Index i = 0; i < std::ssize(attribute.numbers); ++i)
      attribute.numbers[i] = 1e-5 * big_number(chunk, 4 * i, 4);
  };
  for (Index at = 8; at + 12 <= layout.end;) {
    const Index length = big_number(content, at, 4);
    const std::string_view type = part_of(content, at + 4, 4);
    const std::string_view chunk = part_of(content, at + 8, length);
    at += 12 + length;
    if (type == "IEND") layout.end = std::min(at, layout.end);
    if (type == "acTL") layout.is_animated = true;
    if (type == "eXIf") tags.orientation = exif_orientation(chunk);
    if (type == "iCCP") packed_profile = chunk;
    if (type == "pHYs")
      density = {big_number(chunk, 0, 4), big_number(chunk, 4, 4),
                 big_number(chunk, 8, 1) == 1 ? metres_per_inch : 0};
    if (type == "gAMA") set_numbers(gamma, chunk);
    if (type == "cHRM") set_numbers(primaries, chunk);
    if (std::ranges::count(name_list("cICP", "pCAL", "sCAL", "oFFs"), type) > 0 ||
        (type == "tRNS" && is_grey))
      calibration.append(type).append(chunk);
  }
  const std::string profile = packed_profile.empty() ? "" : png_colour_profile(packed_profile);
  tags.colour_profile = profile;
  tags.calibration = digest_unless_empty(calibration);
  layout.attributes = tags.attributes();
  layout.attributes.insert(layout.attributes.end(), {gamma, primaries});
  density.add_to(layout.attributes);
  return layout;
}

ImageLayout webp_layout(std::string_view content) {
  ImageLayout layout{.end = std::min(std::ssize(content), 8 + little_number(content, 4, 4))};
  PictureTags tags;
  for (Index at = 12; at + 8 <= layout.end;) {
    const Index length = little_number(content, at + 4, 4);
    const std::string_view type = part_of(content, at, 4);
    const std::string_view chunk = part_of(content, at + 8, length);
    at += 8 + length + length % 2;
    if (type == "VP8X") layout.is_animated = (little_number(chunk, 0, 1) & 2) != 0;
    if (type == "EXIF") tags.orientation = exif_orientation(chunk);
    if (type == "ICCP") tags.colour_profile = chunk;
  }
  layout.attributes = tags.attributes();
  return layout;
}

/// The size in its header is often wrong, so that of uncompressed rows counts too.
Index bmp_end(std::string_view content) {
  const auto length = [&](Index at) {
    return std::abs(Index{static_cast<std::int32_t>(little_number(content, at, 4))});
  };
  const Index row_bytes = (length(18) * little_number(content, 28, 2) + 31) / 32 * 4;
  const double rows_end = little_number(content, 10, 4) + static_cast<double>(row_bytes) * length(22);
  return static_cast<Index>(
      std::min<double>(content.size(), std::max<double>(little_number(content, 2, 4), rows_end)));
}

ImageLayout bmp_layout(std::string_view content) {
  ImageLayout layout{bmp_end(content), PictureTags().attributes()};
  // The oldest header ends before the resolution.
  if (little_number(content, 14, 4) >= 40)
    PixelDensity{little_number(content, 38, 4), little_number(content, 42, 4), metres_per_inch}.add_to(
        layout.attributes);
  return layout;
}

/// JPEG 2000 is a row of boxes, of which a second codestream is no longer part of the first picture.
Index jp2_end(std::string_view content) {
  Index at = 0;
  for (bool has_codestream = false; at + 8 <= std::ssize(content);) {
    const Index stated = big_number(content, at, 4);
    const Index length = stated == 1 ? big_number(content, at + 8, 8) : stated;
    const bool is_codestream = part_of(content, at + 4, 4) == "jp2c";
    const bool fits = length >= 8 && length <= std::ssize(content) - at;
    if (has_codestream && (is_codestream || !fits)) break;
    // A length of zero reaches to the end of the file.
    if (!fits) return std::ssize(content);
    has_codestream |= is_codestream;
    at += length;
  }
  return at;
}

/// Radiance's values have been multiplied by each exposure and colour correction in its header.
Attribute radiance_exposure(std::string_view content) {
  Attribute exposure{"exposure"};
  for (const std::string& line :
       split(content.substr(0, std::min<std::size_t>(content.find("\n\n"), 1 << 16)), '\n')) {
    if (!line.starts_with("EXPOSURE=") && !line.starts_with("COLORCORR=")) continue;
    if (to_number(trimmed(std::string_view(line).substr(line.find('=') + 1))) != 1) exposure.text += line;
  }
  return exposure;
}

/// After the header, a line such as "-Y 480 +X 640" gives the size. Rows are four bytes a pixel, or else runs
/// of each of those four in turn.
Index radiance_end(std::string_view content) {
  const auto size_line = static_cast<Index>(content.find("\n\n") + 2);
  const std::string_view line = part_of(content, size_line, 64);
  const std::vector<std::string> words = split(line.substr(0, line.find('\n')), ' ');
  const Index size = std::ssize(content);
  if (words.size() != 4) return size;
  const Index row_bytes = 4 * std::clamp<Index>(to_integer(words[3]).value_or(0), 1, 1 << 30);
  Index at = size_line + static_cast<Index>(line.find('\n') + 1);
  for (Index row = 0; row < to_integer(words[1]) && at < size; ++row) {
    const bool has_runs = big_number(content, at, 4) == 0x02020000 + row_bytes / 4;
    at += has_runs ? 4 : row_bytes;
    for (Index done = 0; has_runs && done < row_bytes && at < size;) {
      const Index count = big_number(content, at, 1);
      done += count > 128 ? count - 128 : count;
      at += count > 128 ? 2 : 1 + count;
    }
  }
  return std::min(at, size);
}

}  // namespace

ImageLayout image_layout_of(std::string_view content) {
  if (content.starts_with("\xFF\xD8")) return jpeg_layout(content);
  if (content.starts_with("\x89PNG")) return png_layout(content);
  if (part_of(content, 8, 4) == "WEBP") return webp_layout(content);
  if (content.starts_with("BM")) return bmp_layout(content);
  if (content.starts_with("#?")) return {radiance_end(content), {radiance_exposure(content)}};
  return {jp2_end(content), PictureTags().attributes()};
}

}  // namespace fftscope
