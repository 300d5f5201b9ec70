#pragma once

#include "core/formats/file_axes.hpp"
#include "core/formats/input_file.hpp"

/// Attributes and notices that the readers of several formats share.
namespace fftscope {

/// Notes that `count` bytes of the file belong to nothing that was read, if there are any.
Array with_unread_bytes(const Array& values, const InputFile& file, Index count);

/// Whether libjpeg's messages say that it made up some pixels. It reports that in no other way.
bool reports_corrupt_jpeg(std::string_view messages);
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

/// The attribute of an array whose writer seems to have stopped early. A comparison of two such arrays cannot
/// pass.
inline constexpr const char* unwritten_end_name = "unwritten end";

}  // namespace fftscope
