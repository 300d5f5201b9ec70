#include "core/capture/metadata_json.hpp"

#include <nlohmann/json.hpp>

#include "core/array/error.hpp"
#include "core/array/json_text.hpp"
#include "core/array/spectrum.hpp"

namespace fftscope {
namespace {

Attribute attribute_from(const nlohmann::json& json) {
  Attribute attribute{.name = json.at("name").get<std::string>(),
                      .text = json.at("text").get<std::string>(),
                      .allowance = json.at("allowance").get<double>(),
                      .is_result = json.at("is_result").get<bool>()};
  // JSON has only null for a number that is not finite.
  for (const auto& number : json.at("numbers"))
    attribute.numbers.push_back(number.is_null() ? std::nan("") : number.get<double>());
  return attribute;
}

}  // namespace

std::string metadata_to_json(const ArrayMetadata& metadata) {
  nlohmann::json json{{"domain", name_of(metadata.domain)},  {"centered", metadata.centered},
                      {"transformed", metadata.transformed}, {"full_length", metadata.full_length},
                      {"stored_as", metadata.stored_as},     {"roles", nlohmann::json::array()}};
  for (const AxisRole role : metadata.roles) json["roles"].push_back(name_of(role));
  if (metadata.printed) json["printed"] = {metadata.printed->significant, metadata.printed->decimals};
  for (const AxisLabel& label : metadata.labels)
    json["labels"].push_back({{"name", label.name},
                              {"spacing", label.spacing ? nlohmann::json(*label.spacing) : nlohmann::json()},
                              {"unit", label.unit}});
  if (!metadata.upward.empty()) json["upward"] = metadata.upward;
  if (metadata.stored_step != 1) json["stored_step"] = metadata.stored_step;
  if (metadata.affine) json["affine"] = *metadata.affine;
  for (const Attribute& attribute : metadata.attributes)
    json["attributes"].push_back({{"name", attribute.name},
                                  {"text", attribute.text},
                                  {"numbers", attribute.numbers},
                                  {"allowance", attribute.allowance},
                                  {"is_result", attribute.is_result}});
  if (!metadata.left_out.empty()) json["left_out"] = metadata.left_out;
  for (const auto& printed : metadata.columns)
    json["columns"].push_back(printed ? nlohmann::json{printed->significant, printed->decimals}
                                      : nlohmann::json());
  return json_text(json);
}

ArrayMetadata metadata_from_json(std::string_view text, const Array& array) {
  const std::string misfit = "The attribute fftscope_meaning does not fit its array: delete it.";
  ArrayMetadata metadata;
  try {
    const auto json = nlohmann::json::parse(text);
    const auto whole = [&](const nlohmann::json& value, double most) {
      if (!value.is_number_integer() || std::abs(value.get<double>()) > most) throw InputError(misfit);
      return value.get<Index>();
    };
    metadata.domain = from_name<Domain>(json.at("domain").get<std::string>());
    metadata.centered = json.at("centered").get<bool>();
    metadata.full_length = whole(json.at("full_length"), max_elements);
    metadata.stored_as = json.at("stored_as").get<std::string>();
    for (const auto& axis : json.at("transformed"))
      metadata.transformed.push_back(static_cast<int>(whole(axis, max_rank)));
    for (const auto& axis : json.value("upward", nlohmann::json::array()))
      metadata.upward.push_back(static_cast<int>(whole(axis, max_rank)));
    for (const auto& role : json.at("roles"))
      metadata.roles.push_back(from_name<AxisRole>(role.get<std::string>()));
    for (const auto& label : json.value("labels", nlohmann::json::array())) {
      const auto& spacing = label.at("spacing");
      metadata.labels.push_back({label.at("name").get<std::string>(),
                                 spacing.is_null() ? std::nullopt : std::optional(spacing.get<double>()),
                                 label.at("unit").get<std::string>()});
    }
    metadata.stored_step = std::abs(json.value("stored_step", 1.0));
    const auto digits = [&](const nlohmann::json& pair) -> std::optional<PrintedDigits> {
      if (pair.is_null()) return std::nullopt;
      return PrintedDigits{static_cast<int>(whole(pair.at(0), 1e6)),
                           static_cast<int>(whole(pair.at(1), 1e6))};
    };
    metadata.printed = digits(json.value("printed", nlohmann::json()));
    for (const auto& column : json.value("columns", nlohmann::json::array()))
      metadata.columns.push_back(digits(column));
    if (json.contains("affine")) metadata.affine = json["affine"].get<Affine>();
    for (const auto& attribute : json.value("attributes", nlohmann::json::array()))
      metadata.attributes.push_back(attribute_from(attribute));
    metadata.left_out = json.value("left_out", std::vector<std::string>());
  } catch (const nlohmann::json::exception&) {
    throw InputError(misfit);
  }
  metadata.transformed = checked_axes(metadata.transformed, array.rank());
  metadata.upward = checked_axes(metadata.upward, array.rank());
  const bool halves = metadata.full_length > 0 && !metadata.transformed.empty() &&
                      array.shape()[metadata.transformed.back()] == half_length(metadata.full_length);
  if ((metadata.full_length != 0 && !halves) ||
      (!metadata.labels.empty() && std::ssize(metadata.labels) != array.rank()) ||
      (!metadata.columns.empty() &&
       (array.rank() == 0 || std::ssize(metadata.columns) != array.shape().back())) ||
      (!metadata.roles.empty() && std::ssize(metadata.roles) != array.rank()))
    throw InputError(misfit);
  return metadata;
}

}  // namespace fftscope
