#include "core/formats/modules/fits/world_coordinates.hpp"

#include <fmt/format.h>

#include <map>

#include "core/array/words.hpp"

namespace fftscope {
namespace {

/// A key without its axis numbers: "PC" of "PC1_2". The keys of alternative systems keep their last letter.
std::string_view stem_of(std::string_view key) {
  return key.substr(0, key.find_last_not_of("0123456789_") + 1);
}

bool places_pixels(std::string_view key) {
  return std::ranges::count(name_list("CRVAL", "CRPIX", "CDELT", "CROTA", "CD", "PC"), stem_of(key)) > 0;
}

bool is_world_key(std::string_view key) {
  // The last four are the coefficients of SIP's distortion, which also have an order.
  constexpr auto stems = name_list("CTYPE", "CUNIT", "PV", "PS", "LONPOLE", "LATPOLE", "RADESYS", "EQUINOX",
                                   "SPECSYS", "RESTFRQ", "RESTFREQ", "RESTWAV", "A", "B", "AP", "BP");
  if (key.ends_with("_ORDER")) return std::ranges::count(stems, key.substr(0, key.find('_'))) > 0;
  return places_pixels(key) || (key.size() > 2 && std::ranges::count(stems, stem_of(key)) > 0);
}

bool is_default(std::string_view key, double value) {
  const std::string_view stem = stem_of(key);
  const std::vector<std::string> axes = split(key.substr(stem.size()), '_');
  const bool is_one = stem == "CDELT" || (stem == "PC" && axes.size() == 2 && axes[0] == axes[1]);
  return places_pixels(key) && value == (is_one ? 1 : 0);
}

}  // namespace

std::optional<Attribute> world_coordinates_in(const FileHeader& header) {
  if (std::ranges::none_of(header, places_pixels, &FileHeader::value_type::first)) return std::nullopt;
  std::map<std::string, std::string> values;
  for (auto [key, value] : header) {
    if (!is_world_key(key)) continue;
    if (value.starts_with('\'')) {
      const std::string_view words = trimmed(std::string_view(value).substr(1, value.size() - 2));
      if (!words.empty()) values.emplace(key, fmt::format("'{}'", words));
      continue;
    }
    std::ranges::replace(value, 'D', 'E');
    // Twelve digits are finer than any measured position, and survive programs that rewrite a header.
    if (const auto number = to_number(value); number && !is_default(key, *number))
      values.emplace(key, fmt::format("{:.12G}", *number));
  }
  Attribute attribute{world_coordinates_name};
  for (const auto& [key, value] : values) attribute.text += fmt::format("{:<8}= {}\n", key, value);
  return attribute;
}

std::vector<std::string> cards_of(const Attribute& world_coordinates) {
  std::vector<std::string> cards = split(world_coordinates.text, '\n');
  // The attribute may have come from any file's JSON.
  std::erase_if(cards, [](std::string_view card) { return !is_world_key(trimmed(card.substr(0, 8))); });
  return cards;
}

}  // namespace fftscope
