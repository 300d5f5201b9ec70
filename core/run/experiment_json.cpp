#include <nlohmann/json.hpp>

#include "core/array/error.hpp"
#include "core/array/json_text.hpp"
#include "core/run/experiment.hpp"

namespace fftscope {
namespace {

using OrderedJson = nlohmann::ordered_json;

template <class Enum>
OrderedJson optional_name(const std::optional<Enum>& value) {
  return value ? OrderedJson(name_of(*value)) : OrderedJson();
}

template <class Enum>
OrderedJson name_if_known(Enum value) {
  return value == Enum::unknown ? OrderedJson() : OrderedJson(name_of(value));
}

OrderedJson edit_to_json(const Edit& edit) {
  OrderedJson json{{"kind", name_of(edit.kind)}, {"amount", edit.amount}, {"upper", edit.upper},
                   {"axis", edit.axis},          {"points", edit.points}, {"seed", edit.seed}};
  if (!edit.within.empty()) json["within"] = edit.within;
  return json;
}

OrderedJson to_object(const Experiment& experiment) {
  OrderedJson edits = OrderedJson::array();
  for (const Edit& edit : experiment.edits) edits.push_back(edit_to_json(edit));
  return {{"input", experiment.input},
          {"op", name_if_known(experiment.operation)},
          {"kernel", experiment.kernel},
          {"kernel_domain", name_of(experiment.kernel_domain)},
          {"mode", name_if_known(experiment.mode)},
          {"axes", experiment.axes},
          {"centered", experiment.centered},
          {"precision", experiment.format() ? OrderedJson(option_name(*experiment.format())) : OrderedJson()},
          {"transform", optional_name(experiment.transform)},
          {"in_place", experiment.placement == Placement::in_place},
          {"length", experiment.length},
          {"padded", experiment.padded},
          {"edits", edits},
          {"keep_hermitian", experiment.symmetry == Symmetry::hermitian},
          {"iterations", experiment.iterations}};
}

/// Each is null unless it is set.
OrderedJson conventions_to_object(const Experiment& experiment) {
  OrderedJson steps;
  for (const ExperimentStep& step : experiment.steps) steps.push_back(step.text());
  return {{"norm", optional_name(experiment.norm)},
          {"size", experiment.lengths.empty() ? OrderedJson() : OrderedJson(experiment.lengths)},
          {"keep", optional_name(experiment.keep)},
          {"shift_input", optional_name(experiment.input_shift)},
          {"shift_output", optional_name(experiment.output_shift)},
          {"packing", optional_name(experiment.packing)},
          {"orthogonalize", optional_name(experiment.orthogonalize)},
          {"kernel_origin", optional_name(experiment.kernel_origin)},
          {"tolerance", experiment.tolerance > 0 ? OrderedJson(experiment.tolerance) : OrderedJson()},
          {"steps", steps}};
}

/// `given` laid over `defaults`. A misspelt key would silently run another experiment, so it is refused.
OrderedJson completed(OrderedJson defaults, const OrderedJson& given) {
  if (!given.is_object())
    throw InputError("The experiment must be a JSON object, and so must each of its edits.");
  for (const auto& [key, value] : given.items()) {
    if (!defaults.contains(key)) throw InputError("The experiment has an unknown key, '" + key + "'.");
    defaults[key] = value;
  }
  return defaults;
}

template <class Enum>
Enum named(const OrderedJson& value) {
  return from_name<Enum>(value.get<std::string>());
}

template <class Enum>
std::optional<Enum> optionally_named(const OrderedJson& value) {
  return value.is_null() ? std::nullopt : std::optional(named<Enum>(value));
}

/// The library would convert 1e300 or 2.5 to an integer without a word.
template <class Integer>
Integer whole(const OrderedJson& value) {
  if (!value.is_number_integer() ||
      std::abs(value.get<double>()) > static_cast<double>(std::numeric_limits<Integer>::max())) {
    throw InputError("The experiment has " + value.dump() + " where a whole number belongs.");
  }
  return value.get<Integer>();
}

Experiment from_object(const OrderedJson& json) {
  Experiment experiment{
      .input = json["input"].get<std::string>(),
      .operation = optionally_named<Operation>(json["op"]).value_or(Operation::unknown),
      .kernel = json["kernel"].get<std::string>(),
      .kernel_domain = named<Domain>(json["kernel_domain"]),
      .mode = optionally_named<Mode>(json["mode"]).value_or(Mode::unknown),
      .centered = json["centered"].get<bool>(),
      .transform = optionally_named<Transform>(json["transform"]),
      .placement = json["in_place"].get<bool>() ? Placement::in_place : Placement::out_of_place,
      .length = whole<Index>(json["length"]),
      .symmetry = json["keep_hermitian"].get<bool>() ? Symmetry::hermitian : Symmetry::free,
      .iterations = whole<int>(json["iterations"]),
      .norm = optionally_named<Norm>(json["norm"]),
      .keep = optionally_named<Keep>(json["keep"]),
      .input_shift = optionally_named<Shift>(json["shift_input"]),
      .output_shift = optionally_named<Shift>(json["shift_output"]),
      .packing = optionally_named<Packing>(json["packing"]),
      .orthogonalize = optionally_named<Orthogonalize>(json["orthogonalize"]),
      .kernel_origin = optionally_named<KernelOrigin>(json["kernel_origin"]),
      .tolerance = json["tolerance"].is_null() ? 0 : json["tolerance"].get<double>()};
  for (const OrderedJson& step : json["steps"])
    experiment.steps.push_back(ExperimentStep::parse(step.get<std::string>()));
  for (const OrderedJson& axis : json["axes"]) experiment.axes.push_back(whole<int>(axis));
  for (const OrderedJson& length : json["padded"]) experiment.padded.push_back(whole<Index>(length));
  for (const OrderedJson& length : json["size"]) experiment.lengths.push_back(whole<Index>(length));
  if (!json["precision"].is_null()) experiment.set_format(format_named(json["precision"].get<std::string>()));
  for (const OrderedJson& given : json["edits"]) {
    OrderedJson defaults = edit_to_json({});
    defaults["within"] = OrderedJson::array();
    const OrderedJson edit = completed(defaults, given);
    experiment.edits.push_back({named<Edit::Kind>(edit["kind"]), edit["amount"].get<double>(),
                                edit["upper"].get<double>(), whole<int>(edit["axis"]),
                                edit["points"].get<std::vector<Frequency>>(),
                                whole<std::uint64_t>(edit["seed"])});
    for (const OrderedJson& position : edit["within"])
      experiment.edits.back().within.push_back(whole<Index>(position));
  }
  return experiment;
}

}  // namespace

std::string experiment_to_json(const Experiment& experiment) {
  OrderedJson json = to_object(experiment);
  const OrderedJson conventions = conventions_to_object(experiment);
  for (const auto& [key, value] : conventions.items()) {
    if (!value.is_null()) json[key] = value;
  }
  return json_text(json, 2);
}

Experiment experiment_from_json(std::string_view text, const Experiment& defaults) {
  const auto limit_depth = [](int depth, OrderedJson::parse_event_t /*event*/, OrderedJson& /*value*/) {
    if (depth > 8) throw InputError("The experiment's JSON is nested too deeply.");
    return true;
  };
  try {
    OrderedJson known = to_object(defaults);
    known.update(conventions_to_object(defaults));
    return from_object(completed(known, OrderedJson::parse(text, limit_depth)));
  } catch (const OrderedJson::exception& error) {
    const std::string_view reason = error.what();
    throw InputError(
        "The experiment's JSON cannot be read:" + std::string(reason.substr(reason.find(']') + 1)) + ".");
  }
}

}  // namespace fftscope
