#include "core/capture/spread_file.hpp"

#include <nlohmann/json.hpp>

#include "core/array/json_text.hpp"
#include "core/capture/capture.hpp"
#include "core/capture/private_names.hpp"
#include "core/capture/stored_file.hpp"
#include "core/formats/hdf5_file.hpp"

namespace fftscope {

void write_spread(const std::string& path, const MeasuredSpread& spread) {
  nlohmann::json json{{"command", program_name(spread.command)},
                      {"runs", spread.runs},
                      {"reproducible", spread.is_reproducible},
                      {"undisturbed_calls", spread.undisturbed_calls},
                      {"results", nlohmann::json::array()}};
  for (const auto& [name, step] : spread.steps) {
    json["results"].push_back(
        {{"name", name}, {"shape", step.shape}, {"excess", step.excess}, {"relative_l2", step.relative_l2}});
    if (step.fingerprint) json["results"].back()["fingerprint"] = *step.fingerprint;
  }
  Hdf5Writer writer(path);
  mark_as_capture(writer, capture_format);
  writer.add_text("/", spread_attribute, json_text(json));
  writer.commit();
}

MeasuredSpread read_spread(const std::string& path) {
  const InputFile file(path);
  const StoredFile stored =
      is_capture(path) ? StoredFile::read(file, StoredFile::Extent::root_attributes) : StoredFile();
  const auto text = stored.text("/", spread_attribute);
  if (!text) file.refuse("is no spread: make one with fftscope-cli spread --capture");
  refuse_later_format(file, stored.text("/", capture_attribute).value_or(""));
  try {
    const auto json = nlohmann::json::parse(*text);
    MeasuredSpread spread{json.at("command"), json.at("runs"), json.at("reproducible")};
    spread.undisturbed_calls = json.value("undisturbed_calls", Index{0});
    for (const auto& step : json.at("results")) {
      StepSpread& own =
          spread.steps[step.at("name")] = {step.at("shape"), step.at("excess"), step.at("relative_l2")};
      if (step.contains("fingerprint")) own.fingerprint = step.at("fingerprint").get<Fingerprint>();
    }
    return spread;
  } catch (const nlohmann::json::exception&) {
    file.refuse_damaged("its figures cannot be read");
  }
}

}  // namespace fftscope
