#pragma once

#include "core/array/array.hpp"
#include "core/formats/input_file.hpp"

/// Every file format, in one table. Detection, the file dialogs, `--help` and errors are all made from it.
namespace fftscope {

struct Format {
  struct Signature {
    Index offset = 0;
    std::string_view bytes;
  };
  using Reader = std::function<Array(const InputFile&, const Source&)>;
  using Writer = std::function<void(const std::string&, const Array&)>;
  enum class Trait {
    /// It holds several named arrays.
    container,
    /// Its writer keeps an array's affine.
    keeps_orientation,
    /// It may state a slope and an intercept, which `::raw` leaves unapplied.
    rescaled,
    /// Some of its files have no signature, and are known by their extension.
    signature_is_optional,
    /// Its library can crash on a damaged file.
    library_can_crash,
    /// Its writer saves a picture of an array, and not the values.
    writes_a_picture
  };

  [[nodiscard]] bool is(Trait trait) const { return std::ranges::count(traits, trait) > 0; }

  std::string_view name;
  /// In lower case, the usual one first.
  std::vector<std::string_view> extensions;
  /// Any one of them marks a file of this format.
  std::vector<Signature> signatures;
  Reader read;
  Writer write;
  std::vector<Trait> traits;
  /// A further test, where a signature is too short to rely on or is shared with another format.
  bool (*confirms)(const InputFile&) = nullptr;
  /// Reads only the first position along the slowest axis, if the format makes that quick.
  Array (*read_first_slab)(const InputFile&) = nullptr;
};

std::span<const Format> formats();

/// Null if neither the content nor the name shows a format that has a header.
const Format* recognised_format(const InputFile& file);
/// The same, with text and raw dumps as the last resorts. Throws InputError for a file that is not in the
/// format that its extension names.
const Format& format_to_read(const InputFile& file, const Source& source);
/// By the path's extension. Throws InputError.
const Format& format_to_write(const std::string& path);
bool is_known_extension(std::string_view extension);
bool is_text_extension(std::string_view extension);

/// "NumPy (.npy), TIFF (.tif), ...".
std::string readable_formats();
/// ".npy, .tif, ... or .png".
std::string writable_extensions();

/// Sentences on the attributes, spacing and orientation of `array` that a file of this format will lack, or
/// will hide from other programs.
std::vector<std::string> losses_in_writing(const Format& format, const Array& array);

}  // namespace fftscope
