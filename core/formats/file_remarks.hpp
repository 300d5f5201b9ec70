#pragma once

#include <map>

#include "core/formats/file_axes.hpp"
#include "core/formats/input_file.hpp"

/// What many readers have to say in the same words.
namespace fftscope {

/// Notes that `count` bytes of the file belong to nothing that was read, if there are any.
Array with_unread_bytes(const Array& values, const InputFile& file, Index count);

/// Whether libjpeg has printed that it made up some pixels, of which it tells in no other way.
bool tells_of_corrupt_jpeg(std::string_view messages);
std::string corrupt_jpeg_remark(const std::string& name);

/// Adds each attribute unless `values` has one of that name.
Array with_attributes(const Array& values, const std::vector<Attribute>& attributes);
/// The attributes of a stack: those of its first slice, and one that stands for how the others depart from
/// them.
std::vector<Attribute> stacked_attributes(std::span<const std::vector<Attribute>* const> slices);
/// Null if `values` has no attribute of that name.
const Attribute* find_attribute(const Array& values, std::string_view name);

/// `values` with the metadata that one of our own writers left in `file`, as JSON.
Array with_saved_metadata(const Array& values, const InputFile& file, std::string_view json);

/// Whether a word names a side, such as "gpu".
bool is_side_name(std::string_view word);

/// Collects the numbers that a file names beside its array, such as "scale = 1024", as attributes. Those that
/// tell of the run or of a person, such as timings, dates and counts of threads, are left out.
class NamedNumbers {
 public:
  /// The numbers of one name form a list. `unit` may be empty.
  void add(std::string_view name, double number, double allowance = 0, std::string_view unit = "");
  [[nodiscard]] static bool has_made(const Attribute& attribute);

  std::vector<Attribute> attributes;

 private:
  Attribute& attribute_named(const std::string& name);
};

/// The texts in a container that may give a unit, by their names.
using UnitTexts = std::map<std::string, std::string>;
/// Whether a text of this name is one of them.
bool names_a_unit(std::string_view name);
/// `values` with the unit that is called `VARIABLE_unit`, or else `unit`, in the singular or the plural.
Array with_stated_unit(const Array& values, const std::string& variable, const UnitTexts& texts);
/// In UTF-8, from characters of `width` bytes each. Those of one byte are in UTF-8 already.
std::string text_of_characters(std::string_view bytes, std::size_t width, bool is_big_endian);

/// The attribute of an array whose writer seems to have stopped early. Two such cannot pass together.
inline constexpr const char* unwritten_end_name = "unwritten end";
/// Its text has a line for each GeoTIFF tag, with the tag's number, a space and its values.
inline constexpr const char* georeference_name = "georeference";

/// Programs that know no size write 1, 72 or 96 pixels to the inch.
bool is_customary_resolution(double per_inch);

/// How a picture's samples become colours. Every picture format states it in this one way, so that a TIFF can
/// be told from a JPEG that is to be shown upside down.
struct PictureMeaning {
  [[nodiscard]] std::vector<Attribute> attributes() const;

  static constexpr const char* orientation_name = "orientation";
  static constexpr const char* photometric_name = "photometric interpretation";
  static constexpr const char* white_is_zero = "white is zero";

  /// As TIFF and EXIF number it. 1 has the first row at the top, and the first column at the left.
  int orientation = 1;
  /// Empty for grey levels or red, green and blue that grow brighter from zero.
  std::string photometric;
  /// A digest, if the samples are indices of colours.
  std::string palette;
  /// The bytes of an ICC profile.
  std::string_view colour_profile;
  /// Whatever else ties the samples to measured values.
  std::string calibration;
};

}  // namespace fftscope
