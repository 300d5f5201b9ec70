#include "core/formats/image.hpp"

#include <fmt/format.h>

#include "core/formats/file_remarks.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/image_layout.hpp"
#include "core/system/library_messages.hpp"
#include "core/system/module.hpp"
#include "core/view/render/scene.hpp"

namespace fftscope {
namespace {

const ImageCodecs& image_codecs() {
  return *static_cast<const ImageCodecs*>(
      module_symbol("opencv", "fftscope_image_codecs", "The library for PNG and JPEG files"));
}

/// OpenCV stretches a few grey levels over 0 to 255.
Array with_grey_levels(const Array& decoded, int levels) {
  const auto level_at = [&](Index i) { return decoded[i].real() * (levels - 1) / 255; };
  return Array::generate(decoded.shape(), float32, level_at).with_metadata(decoded.metadata());
}

}  // namespace

Array read_image(const InputFile& file, const Source& /*source*/) {
  const Storage bytes = file.bytes();
  const std::string_view content(reinterpret_cast<const char*>(bytes.get()), file.size());
  const ImageLayout layout = image_layout_of(content);
  // libjpeg would fill what is missing with grey.
  if (layout.end > file.size()) file.refuse_damaged("its last scan has no end");
  if (layout.longest_side > 1'000'000)
    file.refuse("has a side of more than a million pixels, which libpng refuses: save it as TIFF or .npy");
  if (layout.is_animated)
    file.refuse(
        "is an animation, of which OpenCV would read one frame at most: save it as a TIFF stack or .npy");
  const LibraryMessages messages;
  Array image = image_codecs().decode(std::as_bytes(std::span(content)));
  if (image.empty()) file.refuse_damaged("the image cannot be decoded");
  if (layout.grey_levels > 0) image = with_grey_levels(image, layout.grey_levels);
  image = with_attributes(image, layout.attributes);
  if (reports_corrupt_jpeg(messages.text())) image = with_left_out(image, corrupt_jpeg_remark(file.name()));
  if (content.substr(layout.end, 64).find("\xFF\xD8\xFF") == std::string_view::npos)
    return with_unread_bytes(image, file, file.size() - layout.end);
  return with_left_out(image,
                       short_name(file.name()) + " holds several pictures, and only the first was read.");
}

std::string picture_description(const Array& array) {
  const int combined = combinable_axis(array);
  const bool has_slices = std::ssize(Frame(array).slice_axes()) > (combined >= 0 ? 1 : 0);
  const bool has_coils = combined >= 0 && array.metadata().role(combined) == AxisRole::coil;
  const char* part =
      has_coils ? "the root sum of squares of " : (array.is_complex() ? "the magnitude of " : "");
  return fmt::format("an 8-bit picture of {}{}{} of {}", part, has_slices ? "one slice of " : "",
                     format_shape(array.shape()), array.type().name());
}

void write_png(const std::string& path, const Array& array) {
  if (array.empty()) throw InputError(path + " cannot show an array with no elements: write .npy.");
  write_file(path, encode_png(picture_of(array)));
}

}  // namespace fftscope
