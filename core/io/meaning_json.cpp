#include "core/io/meaning_json.hpp"

#include <nlohmann/json.hpp>

#include "core/array/error.hpp"
#include "core/array/json_text.hpp"
#include "core/array/spectrum.hpp"

namespace fftscope {

std::string meaning_to_json(const Meaning& meaning) {
  nlohmann::json json{{"domain", name_of(meaning.domain)},  {"centered", meaning.centered},
                      {"transformed", meaning.transformed}, {"full_length", meaning.full_length},
                      {"stored_as", meaning.stored_as},     {"roles", nlohmann::json::array()}};
  for (const AxisRole role : meaning.roles) json["roles"].push_back(name_of(role));
  if (meaning.printed) json["printed"] = {meaning.printed->significant, meaning.printed->decimals};
  for (const AxisLabel& label : meaning.labels)
    json["labels"].push_back({{"name", label.name},
                              {"spacing", label.spacing ? nlohmann::json(*label.spacing) : nlohmann::json()},
                              {"unit", label.unit}});
  if (!meaning.upward.empty()) json["upward"] = meaning.upward;
  if (meaning.stored_step != 1) json["stored_step"] = meaning.stored_step;
  return json_text(json);
}

Meaning meaning_from_json(std::string_view text, const Array& array) {
  const std::string misfit = "The attribute fftscope_meaning does not fit its array: delete it.";
  Meaning meaning;
  try {
    const auto json = nlohmann::json::parse(text);
    const auto whole = [&](const nlohmann::json& value, double most) {
      if (!value.is_number_integer() || std::abs(value.get<double>()) > most) throw InputError(misfit);
      return value.get<Index>();
    };
    meaning.domain = from_name<Domain>(json.at("domain").get<std::string>());
    meaning.centered = json.at("centered").get<bool>();
    meaning.full_length = whole(json.at("full_length"), max_elements);
    meaning.stored_as = json.at("stored_as").get<std::string>();
    for (const auto& axis : json.at("transformed"))
      meaning.transformed.push_back(static_cast<int>(whole(axis, max_rank)));
    for (const auto& axis : json.value("upward", nlohmann::json::array()))
      meaning.upward.push_back(static_cast<int>(whole(axis, max_rank)));
    for (const auto& role : json.at("roles"))
      meaning.roles.push_back(from_name<AxisRole>(role.get<std::string>()));
    for (const auto& label : json.value("labels", nlohmann::json::array())) {
      const auto& spacing = label.at("spacing");
      meaning.labels.push_back({label.at("name").get<std::string>(),
                                spacing.is_null() ? std::nullopt : std::optional(spacing.get<double>()),
                                label.at("unit").get<std::string>()});
    }
    meaning.stored_step = std::abs(json.value("stored_step", 1.0));
    if (json.contains("printed")) {
      meaning.printed = {static_cast<int>(whole(json["printed"].at(0), 1e6)),
                         static_cast<int>(whole(json["printed"].at(1), 1e6))};
    }
  } catch (const nlohmann::json::exception&) {
    throw InputError(misfit);
  }
  meaning.transformed = checked_axes(meaning.transformed, array.rank());
  meaning.upward = checked_axes(meaning.upward, array.rank());
  const bool halves = meaning.full_length > 0 && !meaning.transformed.empty() &&
                      array.shape()[meaning.transformed.back()] == half_length(meaning.full_length);
  if ((meaning.full_length != 0 && !halves) ||
      (!meaning.labels.empty() && std::ssize(meaning.labels) != array.rank()) ||
      (!meaning.roles.empty() && std::ssize(meaning.roles) != array.rank()))
    throw InputError(misfit);
  return meaning;
}

}  // namespace fftscope
