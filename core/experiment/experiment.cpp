#include "core/experiment/experiment.hpp"

#include <nlohmann/json.hpp>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

using Json = nlohmann::ordered_json;

template <class Enum>
Json optional_name(const std::optional<Enum>& value) {
  return value ? Json(name_of(*value)) : Json();
}

Json edit_to_json(const Edit& edit) {
  return {{"kind", name_of(edit.kind)}, {"amount", edit.amount}, {"upper", edit.upper},
          {"axis", edit.axis},          {"points", edit.points}, {"seed", edit.seed}};
}

Json to_object(const Experiment& experiment) {
  Json edits = Json::array();
  for (const Edit& edit : experiment.edits) edits.push_back(edit_to_json(edit));
  return {{"input", experiment.input},
          {"op", name_of(experiment.operation)},
          {"kernel", experiment.kernel},
          {"kernel_domain", name_of(experiment.kernel_domain)},
          {"mode", name_of(experiment.mode)},
          {"axes", experiment.axes},
          {"centered", experiment.centered},
          {"precision", optional_name(experiment.precision)},
          {"transform", optional_name(experiment.transform)},
          {"in_place", experiment.placement == Placement::in_place},
          {"length", experiment.length},
          {"padded", experiment.padded},
          {"edits", edits},
          {"keep_hermitian", experiment.symmetry == Symmetry::hermitian},
          {"iterations", experiment.iterations}};
}

/// `given` laid over `defaults`. A misspelt key would silently run another experiment, so it is refused.
Json completed(Json defaults, const Json& given) {
  if (!given.is_object())
    throw InputError("The experiment must be a JSON object, and so must each of its edits.");
  for (const auto& [key, value] : given.items()) {
    if (!defaults.contains(key)) throw InputError("The experiment has an unknown key, '" + key + "'.");
    defaults[key] = value;
  }
  return defaults;
}

template <class Enum>
Enum named(const Json& value) {
  return from_name<Enum>(value.get<std::string>());
}

/// The library would convert 1e300 or 2.5 to an integer without a word.
template <class Integer>
Integer whole(const Json& value) {
  if (!value.is_number_integer() ||
      std::abs(value.get<double>()) > static_cast<double>(std::numeric_limits<Integer>::max())) {
    throw InputError("The experiment has " + value.dump() + " where a whole number belongs.");
  }
  return value.get<Integer>();
}

Experiment from_object(const Json& json) {
  Experiment experiment{
      .input = json["input"].get<std::string>(),
      .operation = named<Operation>(json["op"]),
      .kernel = json["kernel"].get<std::string>(),
      .kernel_domain = named<Domain>(json["kernel_domain"]),
      .mode = named<Mode>(json["mode"]),
      .centered = json["centered"].get<bool>(),
      .placement = json["in_place"].get<bool>() ? Placement::in_place : Placement::out_of_place,
      .length = whole<Index>(json["length"]),
      .symmetry = json["keep_hermitian"].get<bool>() ? Symmetry::hermitian : Symmetry::free,
      .iterations = whole<int>(json["iterations"])};
  for (const Json& axis : json["axes"]) experiment.axes.push_back(whole<int>(axis));
  for (const Json& length : json["padded"]) experiment.padded.push_back(whole<Index>(length));
  if (!json["precision"].is_null()) experiment.precision = named<Precision>(json["precision"]);
  if (!json["transform"].is_null()) experiment.transform = named<Transform>(json["transform"]);
  for (const Json& given : json["edits"]) {
    const Json edit = completed(edit_to_json({}), given);
    experiment.edits.push_back({named<Edit::Kind>(edit["kind"]), edit["amount"].get<double>(),
                                edit["upper"].get<double>(), whole<int>(edit["axis"]),
                                edit["points"].get<std::vector<Frequency>>(),
                                whole<std::uint64_t>(edit["seed"])});
  }
  return experiment;
}

}  // namespace

std::string experiment_to_json(const Experiment& experiment) {
  return to_object(experiment).dump(2, ' ', false, Json::error_handler_t::replace);
}

Experiment experiment_from_json(std::string_view text) {
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 8) throw InputError("The experiment's JSON is nested too deeply.");
    return true;
  };
  try {
    return from_object(completed(to_object({}), Json::parse(text, limit_depth)));
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw InputError(
        "The experiment's JSON cannot be read:" + std::string(reason.substr(reason.find(']') + 1)) + ".");
  }
}

}  // namespace fftscope
