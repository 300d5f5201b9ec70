#include "core/formats/file_remarks.hpp"

#include <fmt/ranges.h>

#include "core/capture/metadata_json.hpp"
#include "core/formats/nesting.hpp"

namespace fftscope {

Array with_unread_bytes(const Array& values, const InputFile& file, Index count) {
  if (count <= 0) return values;
  return with_left_out(values,
                       fmt::format("{} has {} beyond the values that it describes, which were not read.",
                                   short_name(file.name()), counted(count, "byte")));
}

bool reports_corrupt_jpeg(std::string_view messages) {
  return messages.find("Corrupt JPEG data") != std::string_view::npos ||
         messages.find("Premature end") != std::string_view::npos;
}

std::string corrupt_jpeg_remark(const std::string& name) {
  return short_name(name) + " has corrupt JPEG data, so some of its pixels may be wrong.";
}

Array with_attributes(const Array& values, const std::vector<Attribute>& attributes) {
  ArrayMetadata metadata = values.metadata();
  for (const Attribute& attribute : attributes) {
    if (find_attribute(values, attribute.name) == nullptr) metadata.attributes.push_back(attribute);
  }
  return values.with_metadata(std::move(metadata));
}

std::vector<Attribute> stacked_attributes(std::span<const std::vector<Attribute>* const> slices) {
  constexpr const char* name = "later slices' orientation, palette, unit or the like";
  std::vector<Attribute> attributes = *slices.front();
  std::string departures;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    for (const Attribute& own : *slices[i]) {
      // A slice may itself be a stack.
      const bool departs = own.name == name ? !own.text.empty() : std::ranges::count(attributes, own) == 0;
      if (departs)
        departures += fmt::format("{} {} {} {}\n", i, own.name, own.text, fmt::join(own.numbers, " "));
    }
  }
  std::erase_if(attributes, [&](const Attribute& own) { return own.name == name; });
  attributes.push_back({name, digest_unless_empty(departures)});
  return attributes;
}

const Attribute* find_attribute(const Array& values, std::string_view name) {
  const std::vector<Attribute>& all = values.metadata().attributes;
  const auto found = std::ranges::find(all, name, &Attribute::name);
  return found != all.end() ? &*found : nullptr;
}

Array with_saved_metadata(const Array& values, const InputFile& file, std::string_view json) {
  if (is_json_too_deep(json))
    file.refuse(fmt::format("{} in its {}: delete that", nesting_complaint("JSON"), metadata_attribute));
  return values.with_metadata(metadata_from_json(json, values));
}

}  // namespace fftscope
