#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// One axis as a file describes it.
struct FileAxis {
  Index length = 1;
  std::string name;
  AxisRole role = AxisRole::none;
  /// Anything but a positive number means that it is unknown.
  double spacing = 0;
  std::string unit;
  bool points_up = false;
};
using FileAxes = std::vector<FileAxis>;

Shape shape_of(const FileAxes& axes);
/// `values` in the shape of `axes`, with what they and the file's header say of it.
Array described(const Array& values, const FileAxes& axes, FileHeader header = {});
/// Each of these adds to the list of that name in ArrayMetadata. Sentences name a file by its short_name.
Array with_warning(const Array& values, std::string sentence);
Array with_left_out(const Array& values, std::string sentence);
Array with_attribute(const Array& values, Attribute attribute);
/// The text of an attribute that stands for `bytes`.
std::string digest_of(std::span<const std::byte> bytes);
std::string digest_of(std::string_view bytes);
/// No bytes give an empty text.
std::string digest_unless_empty(std::string_view bytes);

/// How many of `unit` make a metre or a second; nothing for a unit that is neither a length nor a time.
std::optional<double> units_per_metre(std::string_view unit);
std::optional<double> units_per_second(std::string_view unit);

}  // namespace fftscope
