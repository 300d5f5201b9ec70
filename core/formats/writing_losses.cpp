#include <fmt/ranges.h>

#include <algorithm>

#include "core/formats/file_remarks.hpp"
#include "core/formats/format_table.hpp"
#include "core/formats/picture_tags.hpp"

namespace fftscope {
namespace {

/// Whether the attribute says only what any program assumes of a file that lacks it.
bool states_only_defaults(const Attribute& attribute) {
  const std::vector<Attribute> usual{
      {PictureTags::orientation_name, "1"},
      {PictureTags::photometric_name, "MONOCHROME2"},
      {PictureTags::photometric_name, "RGB"},
      {"gamma", "", {0.45455}},
      {"chromaticities", "", {0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06}},
      {"pixel aspect ratio", "", {1}},
      {"valid range", "-inf inf"},
      {"order of axes", "", {1, 2, 3}},
      {"cell angles", "", {90, 90, 90}},
      {"space group", "1"}};
  const auto is_same = [&](const Attribute& other) {
    return attribute.name == other.name && attribute.text == other.text &&
           std::ranges::equal(attribute.numbers, other.numbers,
                              [](double a, double b) { return std::abs(a - b) < 1e-3; });
  };
  // The affine stands for a NIfTI's further codes, and a table's columns stay in their order.
  const bool is_implied = attribute.name == "qform" || attribute.name == unwritten_end_name ||
                          (attribute.name == "coordinate space" && attribute.text.empty()) ||
                          attribute.name.starts_with("place for the column");
  return is_implied || std::ranges::any_of(usual, is_same) ||
         (trimmed(attribute.text).empty() &&
          std::ranges::count(attribute.numbers, 0) == std::ssize(attribute.numbers));
}

/// Whether the writer for `extension` puts it where other programs look for it.
bool has_a_place_in(std::string_view extension, const Attribute& attribute, bool has_its_own_shape) {
  const auto is_among = [&](auto... names) { return ((attribute.name == names) || ...); };
  if (extension == ".tif")
    return is_among(PictureTags::orientation_name) || (is_among(georeference_name) && has_its_own_shape) ||
           attribute.text == PictureTags::white_is_zero || attribute.text == "MONOCHROME1";
  if (extension == ".fits") return is_among("unit") || (is_among("world coordinates") && has_its_own_shape);
  if (extension == ".nii") return is_among("coordinate space", "intent", "time offset");
  return extension == ".mrc" &&
         is_among("order of axes", "first indices", "origin", "cell angles", "space group");
}

}  // namespace

std::vector<std::string> losses_in_writing(const Format& format, const Array& array) {
  const ArrayMetadata& metadata = array.metadata();
  const std::string_view extension = format.extensions.front();
  std::vector<std::string> names;
  std::vector<std::string> dangers;
  for (const Attribute& attribute : metadata.attributes) {
    if (states_only_defaults(attribute) || has_a_place_in(extension, attribute, !metadata.labels.empty()))
      continue;
    names.push_back(attribute.name);
    if (attribute.name == PictureTags::orientation_name) dangers.emplace_back("mirrored or turned");
    if (attribute.name == PictureTags::photometric_name) dangers.emplace_back("inverted or in other colours");
    if (attribute.name == "palette") dangers.emplace_back("in grey");
  }
  const bool has_spacing = std::ranges::any_of(
      metadata.labels, [](const AxisLabel& label) { return label.spacing && !label.unit.empty(); });
  if (has_spacing && std::ranges::count(name_list(".npy", ".mat", ".cfl", ".png"), extension) > 0)
    names.emplace_back("spacing");

  std::vector<std::string> losses;
  if (!names.empty()) {
    const bool has_our_metadata = extension == ".h5" || extension == ".tif";
    // All are named, where listed() would cut a long list short.
    losses.push_back(fmt::format("{}: {}.",
                                 has_our_metadata ? "Kept only where fftscope finds it" : "Not kept",
                                 fmt::join(names, ", ")));
  }
  if (!dangers.empty())
    losses.push_back(fmt::format("Other programs will show the picture {}.", fmt::join(dangers, ", and ")));
  if (metadata.affine && !format.is(Format::Trait::keeps_orientation))
    losses.emplace_back(
        "The orientation was not kept, so left and right can be mistaken: to keep it, write .nii or .h5.");
  return losses;
}

}  // namespace fftscope
