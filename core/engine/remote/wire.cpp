#include "core/engine/remote/wire.hpp"

#include "core/capture/metadata_json.hpp"

namespace fftscope::remote {
namespace {

constexpr Index most_executions = 1'000'000'000;

Json array_to_json(const Array& array, ArrayBytes& bytes, ArrayStore* store = nullptr) {
  if (array.empty()) return nullptr;
  const ArrayKey key = store != nullptr ? store->add(array) : ArrayKey::of(array);
  bytes[key] = array.storage();
  return {{"key", key},
          {"shape", array.shape()},
          {"precision", name_of(array.type().precision)},
          {"complex", array.is_complex()},
          {"meaning", metadata_to_json(array.metadata())}};
}

Array array_from_json(const Json& json, const ArrayBytes& bytes) {
  if (json.is_null()) return {};
  const auto key = json.at("key").get<ArrayKey>();
  const ElementType type{from_name<Precision>(json.at("precision").get<std::string>()),
                         json.at("complex").get<bool>() ? Field::complex : Field::real};
  Shape shape;
  Index size = 1;
  for (const Json& length : json.at("shape"))
    size *= shape.emplace_back(bounded(length, 1, max_elements / size));
  const auto found = bytes.find(key);
  if (std::ssize(shape) > max_rank || static_cast<std::uint64_t>(size * type.bytes()) != key.bytes ||
      found == bytes.end())
    throw ProtocolError("an array does not fit its description");
  const Array array(shape, type, found->second);
  return array.with_metadata(metadata_from_json(json.at("meaning").get<std::string>(), array));
}

}  // namespace

Index bounded(const Json& json, Index least, Index most) {
  if (!json.is_number_integer() || json.get<Index>() < least || json.get<Index>() > most)
    throw ProtocolError("a number is impossible");
  return json.get<Index>();
}

Json chain_to_json(const Chain& chain, ArrayStore& store, ArrayBytes& bytes) {
  // The names of the files may be no valid text, so each array goes with the place of a step that names it.
  Json of_steps = Json::array();
  for (const ExperimentStep& step : chain.experiment.steps) {
    const auto operand = chain.operands.of_steps.find(step.operand);
    of_steps.push_back(
        array_to_json(operand != chain.operands.of_steps.end() ? operand->second : Array(), bytes, &store));
  }
  return {{"experiment", experiment_to_json(chain.experiment)},
          {"input", array_to_json(chain.operands.input, bytes, &store)},
          {"kernel", array_to_json(chain.operands.kernel, bytes, &store)},
          {"of_steps", of_steps}};
}

Chain chain_from_json(const Json& json, const ArrayBytes& bytes) {
  Experiment experiment = experiment_from_json(json.at("experiment").get<std::string>());
  Operands operands{array_from_json(json.at("input"), bytes), array_from_json(json.at("kernel"), bytes)};
  for (std::size_t step = 0; step < experiment.steps.size(); ++step) {
    if (const Array operand = array_from_json(json.at("of_steps").at(step), bytes); !operand.empty())
      operands.of_steps[experiment.steps[step].operand] = operand;
  }
  return {std::move(experiment), std::move(operands)};
}

Json wanted_to_json(const WantedStages& wanted) {
  Json json = Json::array();
  for (const auto& [part, stages] : wanted) {
    Json names = Json::array();
    for (const Stage stage : stages) names.push_back(name_of(stage));
    json.push_back({{"part", part}, {"stages", names}});
  }
  return json;
}

WantedStages wanted_from_json(const Json& json, const Chain& chain) {
  WantedStages wanted;
  for (const Json& entry : json) {
    std::set<Stage>& stages = wanted[bounded(entry.at("part"), 0, std::ssize(chain.parts) - 1)];
    for (const Json& name : entry.at("stages")) stages.insert(from_name<Stage>(name.get<std::string>()));
  }
  if (wanted.empty()) throw ProtocolError("it asks for nothing");
  return wanted;
}

Json stage_to_json(Stage stage, const StageValues& values, ArrayBytes& bytes) {
  Json repeat_failures = Json::array();
  for (const RepeatFailure& failure : values.repeat_failures) {
    repeat_failures.push_back({{"kind", name_of(failure.kind)},
                               {"execution", failure.execution},
                               {"count", failure.count},
                               {"values", array_to_json(failure.values, bytes)}});
  }
  return {{"name", name_of(stage)},
          {"values", array_to_json(values.values, bytes)},
          {"permuted", array_to_json(values.permuted, bytes)},
          {"executions", values.executions},
          {"lapses", repeat_failures}};
}

std::vector<ArrayKey> keys_of_stage(const Json& json) {
  std::vector<ArrayKey> keys;
  const auto add = [&](const Json& array) {
    if (!array.is_null()) keys.push_back(array.at("key").get<ArrayKey>());
  };
  add(json.at("values"));
  add(json.at("permuted"));
  for (const Json& failure : json.at("lapses")) add(failure.at("values"));
  return keys;
}

std::pair<Stage, StageValues> stage_from_json(const Json& json, const ArrayBytes& bytes) {
  StageValues values{array_from_json(json.at("values"), bytes), array_from_json(json.at("permuted"), bytes),
                     static_cast<int>(bounded(json.at("executions"), 1, most_executions))};
  if (values.values.empty()) throw ProtocolError("a stage has no values");
  for (const Json& failure : json.at("lapses")) {
    values.repeat_failures.push_back({from_name<RepeatFailure::Kind>(failure.at("kind").get<std::string>()),
                                      static_cast<int>(bounded(failure.at("execution"), 1, most_executions)),
                                      bounded(failure.at("count"), 0, max_elements),
                                      array_from_json(failure.at("values"), bytes)});
  }
  return {from_name<Stage>(json.at("name").get<std::string>()), std::move(values)};
}

Json summary_to_json(const Run& run) {
  return {{"label", run.label},
          {"timings", run.timings},
          {"provenance", run.provenance},
          {"error", run.error},
          {"refused", run.refused}};
}

void read_summary(const Json& json, Run& run) {
  json.at("label").get_to(run.label);
  json.at("timings").get_to(run.timings);
  json.at("provenance").get_to(run.provenance);
  json.at("error").get_to(run.error);
  json.at("refused").get_to(run.refused);
}

}  // namespace fftscope::remote
