#include "core/formats/file_axes.hpp"

#include <fmt/format.h>

#include <map>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace fftscope {
namespace {

std::optional<double> looked_up(const std::map<std::string_view, double>& table, std::string_view unit) {
  const auto found = table.find(unit);
  return found != table.end() ? std::optional(found->second) : std::nullopt;
}

template <class Item>
Array with_item_in(std::vector<Item> ArrayMetadata::*list, const Array& values, Item item) {
  ArrayMetadata metadata = values.metadata();
  (metadata.*list).push_back(std::move(item));
  return values.with_metadata(std::move(metadata));
}

}  // namespace

Shape shape_of(const FileAxes& axes) {
  Shape shape(axes.size());
  std::ranges::transform(axes, shape.begin(), &FileAxis::length);
  return shape;
}

Array described(const Array& values, const FileAxes& axes, FileHeader header) {
  const Array shaped = values.reshaped(shape_of(axes));
  ArrayMetadata metadata = shaped.metadata();
  metadata.roles.clear();
  metadata.labels.clear();
  for (const FileAxis& axis : axes) {
    const bool has_spacing = std::isnormal(axis.spacing) && axis.spacing > 0;
    if (axis.points_up) metadata.upward.push_back(static_cast<int>(metadata.roles.size()));
    metadata.roles.push_back(axis.role);
    metadata.labels.push_back(
        {axis.name, has_spacing ? std::optional(axis.spacing) : std::nullopt, has_spacing ? axis.unit : ""});
  }
  if (!header.empty()) metadata.header = std::make_shared<const FileHeader>(std::move(header));
  return shaped.with_metadata(std::move(metadata));
}

Array with_warning(const Array& values, std::string sentence) {
  return with_item_in(&ArrayMetadata::warnings, values, std::move(sentence));
}

Array with_left_out(const Array& values, std::string sentence) {
  return with_item_in(&ArrayMetadata::left_out, values, std::move(sentence));
}

Array with_attribute(const Array& values, Attribute attribute) {
  return with_item_in(&ArrayMetadata::attributes, values, std::move(attribute));
}

std::string digest_of(std::span<const std::byte> bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

std::string digest_of(std::string_view bytes) { return digest_of(std::as_bytes(std::span(bytes))); }

std::string digest_unless_empty(std::string_view bytes) { return bytes.empty() ? "" : digest_of(bytes); }

std::optional<double> units_per_metre(std::string_view unit) {
  return looked_up({{"m", 1}, {"cm", 1e2}, {"mm", 1e3}, {"µm", 1e6}, {"nm", 1e9}, {"Å", 1e10}}, unit);
}

std::optional<double> units_per_second(std::string_view unit) {
  return looked_up({{"s", 1}, {"ms", 1e3}, {"µs", 1e6}}, unit);
}

}  // namespace fftscope
